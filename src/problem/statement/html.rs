//! Markdown to HTML that runs nothing and loads nothing, whoever wrote it.
//!
//! The sanitiser comes last, so it also sees what the formulas became.

use std::borrow::Cow;
use std::sync::{Arc, Mutex};

use ammonia::Builder;
use math_core::MathDisplay;
use pulldown_cmark::{Event, Options, Parser};

use super::formula;
use super::images::Images;
use crate::text::visible;

const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_MATH);

const TAGS: &str = "a abbr b blockquote br caption center code dd del details div dl dt em figcaption figure \
    h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre s samp small span strike strong sub summary sup \
    table tbody td tfoot th thead tr tt u ul var";
const MATH_TAGS: &str = "math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot \
    mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover";
const MATH_ATTRIBUTES: &str = "accent accentunder display displaystyle form largeop linethickness lspace \
    mathvariant maxsize minsize movablelimits notation rspace scriptlevel stretchy style symmetric width";
/// What formulas and the columns of tables need.
const STYLES: &str = "border-left border-right color justify-items padding-bottom padding-left padding-right \
    padding-top text-align width";

/// The HTML, and what its setter should mend.
pub fn render(markdown: &str, images: Images) -> (String, Vec<String>) {
    let mut warnings = Vec::new();
    let formula = |latex: &str, display| match formula::mathml(latex, display) {
        Ok(mathml) => Event::InlineHtml(mathml.into()),
        Err(reason) => {
            warnings.push(not_understood(latex, &reason));
            let fence = if display == MathDisplay::Block {
                "$$"
            } else {
                "$"
            };
            Event::Code(format!("{fence}{latex}{fence}").into())
        }
    };
    let images = Arc::new(Mutex::new(images));
    let shared = Arc::clone(&images);
    let html = sanitised(markdown, formula, move |address| {
        shared.lock().expect("no holder panics").embed(address)
    });
    warnings.append(&mut images.lock().expect("no holder panics").warnings);
    (html, warnings)
}

pub fn not_understood(formula: &str, reason: &str) -> String {
    let shown = visible(formula.trim().as_bytes(), 60);
    format!("the formula `{shown}` is shown as it is written: {reason}")
}

/// `image` gives what takes the place of an image's address.
pub fn sanitised(
    markdown: &str,
    mut formula: impl FnMut(&str, MathDisplay) -> Event<'static>,
    image: impl Fn(&str) -> String + Send + Sync + 'static,
) -> String {
    let events = Parser::new_ext(markdown, EXTENSIONS).map(|event| match event {
        Event::InlineMath(latex) => formula(&latex, MathDisplay::Inline),
        Event::DisplayMath(latex) => formula(&latex, MathDisplay::Block),
        // The sanitiser would drop the end of `vector<int>` without a trace.
        Event::InlineHtml(tag) if !is_known(&tag) => Event::Text(tag),
        event => event,
    });
    let mut unchecked = String::new();
    pulldown_cmark::html::push_html(&mut unchecked, events);
    sanitiser(image).clean(&unchecked).to_string()
}

/// Whether it is a comment, or a tag that is kept.
fn is_known(tag: &str) -> bool {
    let mut words =
        (tag.trim_start_matches(['<', '/'])).split(|c: char| !c.is_ascii_alphanumeric());
    let name = words.next().unwrap_or_default().to_ascii_lowercase();
    tag.starts_with("<!--") || (TAGS.split(' ').chain(MATH_TAGS.split(' '))).any(|it| it == name)
}

fn sanitiser(image: impl Fn(&str) -> String + Send + Sync + 'static) -> Builder<'static> {
    let mut builder = Builder::default();
    builder
        .tags(TAGS.split(' ').chain(MATH_TAGS.split(' ')).collect())
        .add_allowed_classes("div", ["sample", "footnote-definition"])
        .add_tag_attributes("td", ["style"])
        .add_tag_attributes("th", ["style"])
        .filter_style_properties(STYLES.split(' ').collect())
        .url_schemes(["http", "https", "mailto", "data", "file"].into());
    for tag in MATH_TAGS.split(' ') {
        builder.add_tag_attributes(tag, MATH_ATTRIBUTES.split(' '));
    }
    builder.attribute_filter(move |_, attribute, value| match attribute {
        "src" => Some(image(value).into()),
        // The page has none of the files beside the statement, so a relative link would lead nowhere.
        "href" => (["http://", "https://", "mailto:"].iter())
            .any(|scheme| value.starts_with(scheme))
            .then_some(Cow::Borrowed(value)),
        _ => Some(value.into()),
    });
    builder
}
