//! A language's commands as lines of shell for another machine, where its tools are on the search path.

use std::path::Path;

use crate::engine::{Language, Source};

/// What the names in the table of languages stand for there. Longer names come before their parts.
const PORTABLE: [(&str, &str); 8] = [
    ("{home}/bin/java", "java"),
    ("{class_path}", "{dir}"),
    ("{jvm_heap_mb}", "1024"),
    ("{heap_mb}", "1024"),
    ("{young_mb}", "16"),
    ("{stack_kb}", "65536"),
    ("-Xms1024m", "-Xms16m"),
    ("{root}", ""),
];

pub fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "+,-./:=@_".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

pub fn quoted_path(path: &Path) -> String {
    quoted(&path.to_string_lossy())
}

/// The command that builds a program inside its folder, which is `$dir`.
pub fn compile(source: &Source) -> Option<String> {
    let language = &source.language;
    let words = match language.family() {
        _ if language.compile.is_empty() => return None,
        "kotlin" => words("kotlinc -nowarn -include-runtime -d main.jar {sources}"),
        "csharp" => [
            words("mcs"),
            language.compile.iter().skip(2).cloned().collect(),
        ]
        .concat(),
        // Not every machine can link statically, and nothing reads the list of headers.
        "c" | "cpp" => {
            let is_needed = |word: &&String| {
                !["-static", "-MD"].contains(&word.as_str()) && !word.contains("pthread_")
            };
            language.compile.iter().filter(is_needed).cloned().collect()
        }
        _ => language.compile.clone(),
    };
    let mut env = language.env.clone();
    if language.family() == "go" {
        // A judge's user may have no home folder.
        env.push("GOCACHE={dir}/.cache".into());
    }
    Some(line(
        source,
        &env,
        &[words, language.standard.clone()].concat(),
    ))
}

/// The command that starts the program that was built in `$dir`.
pub fn run(source: &Source) -> String {
    let language = &source.language;
    let words = match language.family() {
        "kotlin" => words("java -XX:+UseSerialGC -Xss{stack_kb}k -jar {dir}/main.jar"),
        _ => language.run.clone(),
    };
    line(source, &language.run_env, &words)
}

/// A name that only this machine's probes can fill in, if the commands of a user's language have one.
pub fn unportable_name(source: &Source) -> Option<&str> {
    let commands = compile(source).unwrap_or_default() + &run(source);
    let names = source.language.probes.keys().map(String::as_str);
    names
        .into_iter()
        .find(|name| commands.contains(&format!("{{{name}}}")))
}

/// The program that must be on the search path.
pub fn tool(language: &Language) -> &str {
    match language.family() {
        "java" => "javac",
        _ => {
            let name = Path::new(&language.tool).file_name();
            name.and_then(|name| name.to_str()).unwrap_or_default()
        }
    }
}

fn words(command: &str) -> Vec<String> {
    command.split(' ').map(String::from).collect()
}

fn line(source: &Source, env: &[String], command: &[String]) -> String {
    let fill = |word: &String| {
        // With `./` before it, no name passes for an option.
        let files = match &**word {
            "{sources}" => source.sources(),
            "{main}" => vec![&*source.main],
            _ => Vec::new(),
        };
        if !files.is_empty() {
            let paths = files
                .into_iter()
                .map(|file| format!("./{}", quoted_path(file)));
            return Vec::from_iter(paths).join(" ");
        }
        let portable = PORTABLE.iter().fold(word.clone(), |word, (name, value)| {
            word.replace(name, value)
        });
        let filled = portable
            .replace("{tool}", tool(&source.language))
            .replace("{program}", tool(&source.language))
            .replace("{entry}", &source.entry)
            .replace("{main}", &source.main.to_string_lossy());
        let quote = |part: &str| {
            if part.is_empty() {
                String::new()
            } else {
                quoted(part)
            }
        };
        let parts: Vec<String> = filled.split("{dir}").map(quote).collect();
        parts.join("\"$dir\"")
    };
    let launcher = (!env.is_empty()).then(|| "env".to_owned());
    let words: Vec<String> = launcher
        .into_iter()
        .chain(env.iter().chain(command).map(fill))
        .collect();
    words.join(" ")
}
