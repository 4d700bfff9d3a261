-- Everything that got a token, until it expires. The large columns come last, where SQLite can leave them unread.
CREATE TABLE hideseek_submissions (
    number BIGSERIAL PRIMARY KEY,
    token TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    client TEXT NOT NULL,
    size BIGINT NOT NULL,
    keep BIGINT NOT NULL,
    created BIGINT NOT NULL,
    finished BIGINT,
    expires BIGINT,
    failure TEXT,
    result BYTEA,
    request BYTEA NOT NULL
);
CREATE INDEX hideseek_expiries ON hideseek_submissions (expires, client, size);

-- Those that are not finished. A lease is the time until which a server holds one, or 0 while it waits.
CREATE TABLE hideseek_queue (
    token TEXT PRIMARY KEY,
    client TEXT NOT NULL,
    turn BIGINT NOT NULL,
    needs TEXT NOT NULL,
    attempts BIGINT NOT NULL,
    lease BIGINT NOT NULL
);
CREATE INDEX hideseek_turns ON hideseek_queue (client, turn) WHERE lease = 0;
CREATE INDEX hideseek_attempted ON hideseek_queue (attempts) WHERE attempts > 0;

-- Callbacks that are still to be made. The lease is null until the submission is finished.
CREATE TABLE hideseek_callbacks (
    token TEXT PRIMARY KEY,
    address TEXT NOT NULL,
    prefix TEXT NOT NULL,
    lease BIGINT
);
CREATE INDEX hideseek_due ON hideseek_callbacks (lease);

-- The problems that some server has, by their fingerprints, and when it last said so.
CREATE TABLE hideseek_offers (
    needs TEXT PRIMARY KEY,
    renewed BIGINT NOT NULL
);
