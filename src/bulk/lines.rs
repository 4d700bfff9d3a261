//! Reads the lines on a thread of its own, so that no worker is stuck on a pipe.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Context, Error, Result};
use crate::judge::Shard;
use crate::units::ByteSize;

const LONGEST_LINE: ByteSize = ByteSize::mib(1024);

pub struct Line {
    /// In the file, from 1.
    pub number: usize,
    /// Among the results, from 0.
    pub place: usize,
    pub json: Result<Vec<u8>>,
}

/// Blank lines are passed over. The last item is an error if the input cannot be read to its end.
pub fn read(input: Box<dyn Read + Send>, shard: Option<Shard>) -> Result<Receiver<Result<Line>>> {
    let (sender, lines) = sync_channel(1);
    let read = move || {
        let text = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(input);
        if let Err(cause) = send_lines(BufReader::with_capacity(1 << 16, text), shard, &sender) {
            let _ = sender.send(Err(Error::usage(format!(
                "cannot read the requests: {cause}"
            ))));
        }
    };
    std::thread::Builder::new()
        .spawn(read)
        .doing("start reading")?;
    Ok(lines)
}

fn send_lines(
    mut input: impl BufRead,
    shard: Option<Shard>,
    sender: &SyncSender<Result<Line>>,
) -> io::Result<()> {
    let (mut requests, mut place) = (0, 0);
    for number in 1.. {
        let mut json = Vec::new();
        let length = (&mut input)
            .take(LONGEST_LINE.0 + 1)
            .read_until(b'\n', &mut json)? as u64;
        if length == 0 {
            break;
        }
        let json = match length > LONGEST_LINE.0 && !json.ends_with(b"\n") {
            true => input.skip_until(b'\n').map(|_| {
                Err(Error::usage(format!(
                    "the line is longer than {LONGEST_LINE}"
                )))
            })?,
            false if json.trim_ascii().is_empty() => continue,
            false => Ok(json),
        };
        requests += 1;
        if shard.is_none_or(|shard| shard.owns(requests - 1)) {
            if sender
                .send(Ok(Line {
                    number,
                    place,
                    json,
                }))
                .is_err()
            {
                break;
            }
            place += 1;
        }
    }
    Ok(())
}
