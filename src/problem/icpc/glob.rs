//! The patterns of `submissions.yaml`: `*` within a name, and `{a,b}`.

const MOST_EXPANSIONS: usize = 4096;
const LONGEST: usize = 4096;

/// A pattern, as its alternatives without braces.
pub struct Glob(Vec<String>);

impl Glob {
    pub fn new(pattern: &str) -> Result<Self, String> {
        if pattern.contains("**") || pattern.contains('[') {
            return Err(format!(
                "the pattern `{pattern}` uses `**` or `[`; write it with `*` and `{{a,b}}` only"
            ));
        }
        let unbalanced = || format!("the braces of `{pattern}` do not match; close each one");
        let (mut pending, mut plain) = (vec![pattern.trim_end_matches('/').to_owned()], Vec::new());
        while let Some(next) = pending.pop() {
            if pending.len() + plain.len() > MOST_EXPANSIONS || next.len() > LONGEST {
                return Err(
                    "this pattern is too long or has too many alternatives; split it up".into(),
                );
            }
            match next.split_once('}') {
                Some((head, after)) => {
                    let (before, choices) = head.rsplit_once('{').ok_or_else(unbalanced)?;
                    pending.extend(
                        choices
                            .split(',')
                            .map(|choice| format!("{before}{choice}{after}")),
                    );
                }
                None if next.contains('{') => return Err(unbalanced()),
                None => plain.push(next),
            }
        }
        Ok(Self(plain))
    }

    /// Whether it matches `path` or a folder above it.
    pub fn covers(&self, path: &str) -> bool {
        self.0.iter().any(|pattern| {
            let mut names = path.split('/');
            pattern
                .split('/')
                .all(|part| names.next().is_some_and(|name| matches(part, name)))
        })
    }
}

fn matches(pattern: &str, name: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name
        .strip_prefix(first)
        .and_then(|name| name.strip_suffix(last));
    inner
        .and_then(|inner| {
            middle
                .split('*')
                .try_fold(inner, |left, piece| Some(left.split_once(piece)?.1))
        })
        .is_some()
}
