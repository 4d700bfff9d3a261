//! What an interactive problem shows: the dialogue, and never the interactor's input.

use crate::harness::Desk;

/// It greets, and wants one more than the secret's last digit.
const INTERACTOR: &str = "read secret < \"$1\"; echo hello; read guess; echo \"you said $guess\"\n\
    [ \"$guess\" = $((secret % 10 + 1)) ] || exit 1\n";

const SPEC: &str = "interactor = { program = 'talk.sh' }\n[limits]\ntime = '5s'\n\
    [[samples]]\ninput = '98761'\ndialogue = '''\n<hello\n>2\n<you said 2\n'''\n[[cases]]\ninput = '98762'\n";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.toml", SPEC)
        .write("p/talk.sh", INTERACTOR);
    desk
}

#[test]
fn a_rejection_shows_what_was_said_as_far_as_the_test_is_shown() {
    let desk = desk();
    desk.write("wrong.sh", "read greeting; echo 44; read reply\n");
    let said = "< hello\n> 44\n< you said 44";
    desk.run("grade p wrong.sh")
        .exits(1)
        .says("said    < hello")
        .says("> 44");
    let tests = |flags: &str| {
        let report = desk.run(&format!("grade p wrong.sh --format json {flags}"));
        report.json()["results"][0]["tests"].clone()
    };
    let (all, samples) = (tests(""), tests("--reveal samples"));
    assert_eq!(
        [
            &all[0]["dialogue"],
            &all[1]["dialogue"],
            &samples[0]["dialogue"]
        ],
        [said; 3]
    );
    assert_eq!(all[0]["input"], "98761");
    assert!(samples[1]["dialogue"].is_null() && !samples.to_string().contains("9876"));
}

#[test]
fn a_deadlock_shows_the_last_words() {
    let desk = desk();
    desk.write("stuck.sh", "read greeting; printf 2; read reply\n");
    desk.run("grade p stuck.sh --time 0.3s --no-allowance --test sample-1")
        .exits(1)
        .says("> 2 (no line end)");
}

#[test]
fn a_statement_and_a_package_show_the_dialogue_alone() {
    let desk = desk();
    desk.run("show p").says("<you said 2").never_says("9876");
    desk.run("show p --format json")
        .says("<you said 2")
        .never_says("9876");
    for target in ["icpc", "icpc-legacy"] {
        let out = target.replace('-', "");
        desk.run(&format!("export p --to {target} --out {out}"))
            .exits(0);
        let samples = desk.path(&out).join("data/sample").read_dir().unwrap();
        let public = samples.map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap());
        for text in [public.collect(), desk.read(&format!("{out}/problem.html"))] {
            assert!(
                text.contains("you said 2") && !text.contains("9876"),
                "{text}"
            );
        }
        assert_eq!(
            desk.read(&format!("{out}/data/secret/1-sample-1.in")),
            "98761\n"
        );
        desk.run(&format!("show {out}"))
            .says("<you said 2")
            .never_says("9876");
    }
}

#[test]
fn a_dialogue_that_cannot_be_shown_is_refused() {
    let desk = desk();
    for (spec, fault) in [
        (SPEC.replace(">2", "2"), "begin each line with"),
        (SPEC.replace("[[samples]]", "[[cases]]"), "only a sample"),
    ] {
        desk.write("p/problem.toml", spec)
            .run("show p")
            .exits(2)
            .says(fault);
    }
}
