//! The page of `serve`, as a person's browser uses it.

use std::time::Duration;

use serde_json::json;

use crate::browser::Browser;
use crate::harness::{Desk, REPOSITORY, have, have_isolation};
use crate::served::{Reply, Served};

const SPEC: &str = "title = 'Twice <b>'\nreference = 'right.sh'\n[limits]\ntime = '10s'\n\
    [input]\nlayout = 'n'\nconstraints = ['1 <= n <= 7111']\n[tests]\nrandom = 0\n\
    [[groups]]\nname = 'small'\npoints = 30\nconstraints = ['n <= 9']\n\
    [[groups]]\nname = 'any'\npoints = 70\n\
    [[samples]]\ninput = '4'\n[[cases]]\nname = 'tricky'\ninput = '7111'\n";
const RIGHT: &str = "read n\necho $((2 * n))\n";
const SQUARE: &str = "<svg xmlns='http://www.w3.org/2000/svg' width='900' height='90'/>";

/// It has the problem `twice`. Without isolation no server starts, and the test is skipped.
fn desk() -> Option<Desk> {
    let desk = Desk::new();
    let long_sum = "a_i + ".repeat(40);
    let statement = format!(
        "Print $\\frac{{4n}}{{2}}$.<script>document.title = 'ran'</script>\n\n\
         ![](square.svg)\n\n$${long_sum}1$$\n\n- ${long_sum}1$\n\n    {long_sum}\n\n|{}|\n|-|\n",
        "wide".repeat(40)
    );
    desk.write("twice/problem.toml", SPEC)
        .write("twice/right.sh", RIGHT)
        .write("twice/statement.md", statement)
        .write("twice/square.svg", SQUARE);
    have_isolation().then_some(desk)
}

fn with_token(desk: &Desk) -> Served {
    let mut command = Served::command(desk, "twice");
    command.env("HIDESEEK_TOKEN", "a;secret");
    Served::of(command)
}

fn header<'a>(reply: &'a Reply, name: &str) -> &'a str {
    let value = reply.headers.get(name);
    value.map_or("", |it| it.to_str().unwrap())
}

/// Sends the form as a browser does. `file` is the content of one that was chosen.
fn send(
    served: &Served,
    problem: &str,
    language: &str,
    source: &str,
    file: Option<&[u8]>,
) -> Reply {
    let part =
        |name: &str| format!("--EDGE\r\nContent-Disposition: form-data; name={name}\r\n\r\n");
    let file_name = if file.is_some() { "a.txt" } else { "" };
    let head = [
        part("\"source\""),
        source.replace('\n', "\r\n") + "\r\n",
        part("\"language\""),
        format!("{language}\r\n"),
        part(&format!("\"file\"; filename=\"{file_name}\"")),
    ];
    let body = [
        head.concat().as_bytes(),
        file.unwrap_or_default(),
        b"\r\n--EDGE--\r\n",
    ]
    .concat();
    let headers = [("Content-Type", "multipart/form-data; boundary=EDGE")];
    served.send("POST", &format!("/problems/{problem}"), &headers, &body)
}

/// Follows a submission to its result, reloading for as long as the page asks for that.
fn result_of(served: &Served, sent: Reply) -> Reply {
    let sent = sent.is(303);
    loop {
        let page = served.get(header(&sent, "location")).is(200);
        if header(&page, "refresh").is_empty() {
            return page;
        }
        page.never_says("<textarea");
        std::thread::sleep(Duration::from_millis(50));
    }
}

fn judged(served: &Served, problem: &str, language: &str, source: &str) -> Reply {
    result_of(served, send(served, problem, language, source, None))
}

#[test]
fn a_person_enters_reads_submits_and_corrects_on_a_phone() {
    let Some(desk) = desk() else { return };
    let served = with_token(&desk);
    let Some(browser) = Browser::phone(&desk) else {
        return;
    };
    let assert_fits = || {
        assert_eq!(
            browser.evaluate("document.documentElement.scrollWidth"),
            375
        )
    };
    browser.open(&format!("http://{}/", served.address));
    browser.type_into("[name=token]", "a;secret\n");
    browser.click(".problems a");
    browser.wait_for("#submit");
    assert_fits();
    let facts = "[document.title, document.cookie, document.images[0].naturalWidth, \
        document.querySelector('mfrac').getBoundingClientRect().height > 0, \
        getComputedStyle(document.querySelector('.sample')).display]";
    let expected = json!(["Twice <b> · hideseek", "", 900, true, "grid"]);
    assert_eq!(browser.evaluate(facts), expected);

    let wrong = format!("\nread n\necho '</textarea><h6>{}'\n", "x".repeat(90));
    browser.type_into("textarea", &wrong);
    browser.click("option[value=shell]");
    browser.click("button");
    browser.wait_for(".verdict .WA");
    browser.click("#again summary");
    assert_fits();
    let facts = "[document.querySelector('textarea').value, document.querySelector('select').value, \
        document.querySelector('h6'), document.querySelector('pre .expected').textContent]";
    assert_eq!(
        browser.evaluate(facts),
        json!([wrong, "shell", null, "- 8"])
    );

    let right = desk.path("twice/right.sh");
    browser.type_into("[type=file]", right.to_str().unwrap());
    browser.click("button");
    browser.wait_for(".verdict .AC");
    browser.click("h1 a");
    browser.wait_for("#submit");
    let remembered = browser.evaluate("document.querySelector('select').value");
    assert_eq!(remembered, "shell");
}

#[test]
fn a_statement_shows_its_samples_limits_and_groups_under_strict_headers() {
    let Some(desk) = desk().filter(|_| have(&["python3"])) else {
        return;
    };
    let served = Served::start(&desk, "twice");
    let list = served.get("/").is(200);
    list.says("href=\"/problems/twice\"")
        .says("Twice &#60;b&#62;");
    let page = served.get("/problems/twice").is(200);
    let policy = header(&page, "content-security-policy");
    assert!(policy.starts_with("default-src 'none';") && policy.contains("frame-ancestors 'none'"));
    assert!(!policy.contains("script"), "{policy}");
    assert_eq!(header(&page, "x-content-type-options"), "nosniff");
    assert_eq!(header(&page, "referrer-policy"), "same-origin");
    page.says("<code>4\n</code>")
        .says("<code>8\n</code>")
        .says("Time: 10 s")
        .says("Python 3: 32 s")
        .says("<code>small</code>: 30 points")
        .never_says("<script")
        .never_says("tricky")
        .never_says("14222")
        .never_says("zipapp");
    for path in [
        "/problems/other",
        "/problems/twice/statement.pdf",
        "/results/7",
        "/results/00000000-0000-4000-8000-000000000000",
    ] {
        served.get(path).is(404).says("<h1>Not Found");
    }
}

#[test]
fn a_result_shows_the_samples_diff_and_nothing_of_a_hidden_test() {
    let Some(desk) = desk().filter(|_| have(&["gcc"])) else {
        return;
    };
    let served = Served::start(&desk, "twice");
    // With the CRLF of a form, the shell would not find `n`.
    judged(&served, "twice", "shell", RIGHT)
        .says("Accepted")
        .says("100/100");
    judged(&served, "twice", "shell", "read n\necho $n\necho $n >&2\n")
        .says("Wrong answer")
        .says("input   4")
        .says("<span class=\"expected\">- 8")
        .says("<span class=\"printed\">+ 4")
        .says("hidden test")
        .never_says("tricky")
        .never_says(" 7111")
        .never_says("14222");
    judged(&served, "twice", "shell", "read n\necho $((2 * n % 100))\n")
        .says("30/100")
        .says("30/30")
        .says("0/70");
    judged(&served, "twice", "c", "#error <h6>\n")
        .says("Compile error")
        .says("error: #error &#60;h6&#62;")
        .never_says("<h6>");
}

#[test]
fn a_form_that_is_refused_comes_back_with_its_text() {
    let Some(desk) = desk() else { return };
    let served = Served::start(&desk, "twice");
    for (language, file, reason) in [
        ("", None, "choose a language"),
        ("<cobol>", None, "unknown language &#60;cobol&#62;"),
        ("shell", Some(&b"echo \xff"[..]), "not text in UTF-8"),
    ] {
        let page = send(&served, "twice", language, "echo mine", file).is(422);
        page.says(reason).says("\necho mine</textarea>");
    }
    send(&served, "twice", "shell", " \n", None)
        .is(422)
        .says("is empty");
    send(&served, "other", "shell", RIGHT, None).is(404);
}

#[test]
fn nothing_shows_without_the_token_and_its_cookie_opens_only_the_page() {
    let Some(desk) = desk() else { return };
    let served = with_token(&desk);
    for path in [
        "/",
        "/problems/twice",
        "/problems/other",
        "/problems/twice/statement.pdf",
        "/results/7",
    ] {
        served
            .get(path)
            .is(401)
            .says("needs a token")
            .never_says("Twice");
    }
    send(&served, "twice", "shell", RIGHT, None).is(401);
    let enter = |fields: &str| {
        let headers = [("Content-Type", "application/x-www-form-urlencoded")];
        served.send("POST", "/enter", &headers, fields.as_bytes())
    };
    let refused = enter("token=a&then=/").is(401).says("not the token");
    assert_eq!(header(&refused, "set-cookie"), "");
    assert_eq!(
        header(&enter("token=a%3Bsecret&then=//other.example"), "location"),
        "/"
    );

    let entered = enter("token=a%3Bsecret&then=/problems/twice").is(303);
    assert_eq!(header(&entered, "location"), "/problems/twice");
    let (cookie, rules) = header(&entered, "set-cookie").split_once("; ").unwrap();
    assert_eq!(rules, "Path=/; HttpOnly; SameSite=Strict");
    let get = |path, cookie: &str| served.send("GET", path, &[("Cookie", cookie)], b"");
    get("/", &format!("other=1; {cookie}"))
        .is(200)
        .says("Twice");
    get("/", "hideseek_token=a").is(401);
    get("/grade/7", cookie).is(401);
}

#[test]
fn an_interactors_input_is_never_shown_as_the_programs() {
    if !have(&["gcc"]) || !have_isolation() {
        return;
    }
    let desk = Desk::new();
    let served = Served::start(&desk, &format!("'{REPOSITORY}/examples/guess-number'"));
    let page = served.get("/problems/guess-number").is(200);
    page.says("interactive")
        .says("Find a secret")
        .never_says("10 7");
    let result = judged(&served, "guess-number", "shell", "echo 0\n");
    result
        .says("Wrong answer")
        .says("sample-1")
        .never_says("10 7");
}

#[test]
fn imported_problems_show_what_they_came_with() {
    if !have_isolation() {
        return;
    }
    let desk = Desk::new();
    desk.write("a b/sample.in", "shown\n")
        .write("a b/sample.out", "1\n")
        .write("a b/2.in", "secret\n")
        .write("a b/2.out", "1\n")
        .write(
            "icpc/problem.yaml",
            "limits: {time_limit: 10}\nlanguages: nosuch\n",
        )
        .write("icpc/data/secret/1.in", "")
        .write("icpc/data/secret/1.ans", "")
        .write("icpc/problem.pdf", "%PDF-1.4")
        .write(
            "icpc/problem_statement/problem.en.tex",
            r"\problemname{Hush} Print \emph{nothing}.",
        );
    let served = Served::start(&desk, "'a b' icpc");
    served.get("/").says("/problems/a%20b").says("Hush");
    let loose = served.get("/problems/a%20b").is(200);
    loose
        .says("without a statement")
        .says("shown")
        .never_says("secret");
    (served.get("/problems/icpc").is(200))
        .says("Print <em>nothing</em>.")
        .says("converted from LaTeX")
        .says("none of the languages")
        .says("href=\"/problems/icpc/statement.pdf\"");
    served
        .get("/problems/icpc/statement.pdf")
        .is(200)
        .says("%PDF");
}

#[test]
fn a_server_without_problems_says_how_to_have_some() {
    if have_isolation() {
        let desk = Desk::new();
        Served::start(&desk, "")
            .get("/")
            .is(200)
            .says("hideseek serve contest/");
    }
}
