//! Makes the input of each turn of a search. It depends only on the seed and the turn.

use crate::blob::Blob;
use crate::check::Tool;
use crate::engine::Source;
use crate::error::{Context, Error, Result};
use crate::input::{Dictionary, Format, Rng, Scale, Shape};
use crate::problem::{Generator, Tests, typed_input};
use crate::suite::{
    ProblemTools, add_literals, dictionary, generated_input, generator_output, stream,
};
use crate::text;

/// The first draws are all tiny, since a tiny failure needs no shrinking.
const TINY_START: u64 = 32;
/// Then come these shapes, which show overflow and arrays that are too short.
const EXTREMES: [&str; 3] = ["max-all-max", "max-random", "max-all-min"];
/// One turn in this many is large, or in four times as many where programs are slow anyway.
const LARGE_EVERY: u64 = 16;

#[derive(Clone, Copy, Default)]
pub struct InputOptions<'a> {
    pub seed: u64,
    /// The reference is somebody's brute force, which may fail on large inputs.
    pub against: bool,
    /// All inputs come from this generator.
    pub generator: Option<&'a Generator>,
    /// The numbers and words of this program are tried too.
    pub submission: Option<&'a Source>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum InputKind {
    Probe(Scale),
    /// A small input chosen for its answer.
    Explored,
    SmallEdge,
    /// A large edge case, a killer, or a probe of full size.
    Large,
    Generated,
}

/// After the start the kinds take turns, but for the large turns.
const TURNS: [InputKind; 16] = {
    use InputKind::{Explored, Generated, Probe, SmallEdge};
    use Scale::{Medium, Small, Tiny};
    [
        Probe(Small),
        Probe(Tiny),
        SmallEdge,
        Explored,
        Probe(Small),
        Explored,
        Probe(Medium),
        Explored,
        Probe(Tiny),
        Probe(Small),
        SmallEdge,
        Generated,
        Explored,
        Probe(Tiny),
        Explored,
        Explored,
    ]
};

pub struct Sources<'a> {
    tools: &'a ProblemTools<'a>,
    options: InputOptions<'a>,
    /// It is none where only generators are to be used.
    pub format: Option<&'a Format>,
    small_shapes: Vec<Shape>,
    /// The extremes come first, and then the others by rank.
    pub large_shapes: Vec<Shape>,
    generators: Vec<(&'a Generator, Tool)>,
    large_every: u64,
}

impl<'a> Sources<'a> {
    pub fn new(tools: &'a ProblemTools<'a>, options: InputOptions<'a>) -> Result<Self> {
        let (problem, own) = (tools.problem, options.generator);
        let is_slow = options
            .submission
            .is_some_and(|it| it.language.allowance.is_some())
            || tools.reference_starts_slowly();
        let listed = match (own, &problem.tests) {
            (Some(own), _) => std::slice::from_ref(own),
            (None, Tests::Planned(plan)) => &plan.generators[..],
            (None, Tests::Given { .. }) => &[],
        };
        let format = problem.format.as_ref().filter(|_| own.is_none());
        if format.is_none() && listed.is_empty() {
            return Err(Error::usage(format!(
                "{} has no [input] layout and no [[generators]] to make inputs with; name a generator with --gen",
                problem.id
            )));
        }
        let build =
            |generator: &'a Generator| Ok((generator, tools.generator(&generator.program)?));
        let (large_shapes, small_shapes) = format.map(shapes).unwrap_or_default();
        Ok(Self {
            tools,
            options,
            format,
            small_shapes,
            large_shapes,
            generators: listed.iter().map(build).collect::<Result<_>>()?,
            large_every: if is_slow {
                4 * LARGE_EVERY
            } else {
                LARGE_EVERY
            },
        })
    }

    pub fn dictionary(&self) -> Dictionary {
        let mut own = Dictionary::default();
        if let Some(source) = self.options.submission {
            add_literals(&mut own, &source.main_text(), source.language.syntax);
        }
        own.merged(dictionary(self.tools))
    }

    /// Returns the shapes, those likeliest to be slow first. Where all are small, values make the time.
    pub fn shapes_by_promise(&self) -> Vec<Shape> {
        match &self.large_shapes[..] {
            [] => self.small_shapes.iter().rev().cloned().collect(),
            large => large.to_vec(),
        }
    }

    pub fn has_generators(&self) -> bool {
        !self.generators.is_empty()
    }

    /// Returns how many large turns came before this one, if it is one.
    fn large_turn(&self, index: u64) -> Option<u64> {
        let (since, opening) = (index.checked_sub(TINY_START)?, EXTREMES.len() as u64);
        match since {
            _ if since < opening => Some(since),
            _ if since.is_multiple_of(self.large_every) => {
                Some(opening - 1 + since / self.large_every)
            }
            _ => None,
        }
    }

    pub fn kind(&self, index: u64) -> InputKind {
        match TURNS[index as usize % TURNS.len()] {
            _ if self.format.is_none() => InputKind::Generated,
            _ if index < TINY_START => InputKind::Probe(Scale::Tiny),
            _ if self.large_turn(index).is_some() => InputKind::Large,
            InputKind::Generated if self.generators.is_empty() => InputKind::Probe(Scale::Small),
            kind => kind,
        }
    }

    /// Returns the shape that a turn is to have, if it has one.
    pub fn shape(&self, index: u64, kind: InputKind) -> Option<&Shape> {
        let (shapes, turn) = match kind {
            InputKind::SmallEdge => (
                &self.small_shapes,
                (index - TINY_START) / (TURNS.len() as u64 / 2),
            ),
            // Every fourth large turn is left to a probe.
            InputKind::Large => {
                let turn = self.large_turn(index).filter(|turn| turn % 4 != 3)?;
                (&self.large_shapes, turn - turn / 4)
            }
            _ => return None,
        };
        shapes.get(turn as usize % shapes.len().max(1))
    }

    /// Returns the input of a turn. One that the constraints rule out is no error: other turns remain.
    pub fn draw(&self, index: u64, kind: InputKind) -> Result<Option<Blob>> {
        let rng = &mut stream(self.options.seed, &format!("stress-{index}"));
        let bytes = match (kind, self.format, self.shape(index, kind)) {
            (_, None, _) => return self.generate(index, rng).map(Some),
            (InputKind::Generated, ..) => {
                return self.generate(index / TURNS.len() as u64, rng).map(Some);
            }
            (_, Some(format), Some(shape)) => format.edge(shape, rng),
            (InputKind::Probe(scale), Some(format), _) => format.probe(scale, rng),
            (InputKind::Large, Some(format), _) => format.probe(Scale::Full, rng),
            (_, Some(format), _) => format.probe(Scale::Small, rng),
        };
        Ok(bytes.ok().map(Blob::from))
    }

    /// Returns a valid input from the generator whose turn it is.
    pub fn generate(&self, turn: u64, rng: &mut Rng) -> Result<Blob> {
        let count = self.generators.len() as u64;
        let (generator, tool) = &self.generators[(turn % count) as usize];
        let number = (turn / count % u64::from(generator.count.max(1))) as u32 + 1;
        if self.options.generator.is_none() {
            return generated_input(self.tools, generator, tool, number, rng);
        }
        // This generator is the contestant's, whose spacing may be loose.
        let (output, arguments) = generator_output(self.tools, generator, tool, number, rng)?;
        let fault = |cause: &str| Error::usage(format!("{} {arguments} {cause}", tool.role));
        let bytes = output.bytes().doing("read the generator's output")?;
        if bytes.trim_ascii().is_empty() {
            return Err(fault("printed nothing; it must print one input"));
        }
        let input = match &self.tools.problem.format {
            Some(format) => typed_input(&text::decode(&bytes), Some(format))
                .map_err(|violation| fault(&format!("printed an invalid input: {violation}")))?
                .into(),
            None => output,
        };
        match self.tools.validators_complaint(&input)? {
            Some(complaint) => Err(fault(&format!("printed an invalid input: {complaint}"))),
            None => Ok(input),
        }
    }
}

/// Returns the large shapes and the small ones.
fn shapes(format: &Format) -> (Vec<Shape>, Vec<Shape>) {
    let (mut large, mut small): (Vec<_>, Vec<_>) =
        format.shapes().into_iter().partition(Shape::is_large);
    large.sort_by_key(|shape| {
        let extreme = EXTREMES.iter().position(|name| *name == shape.name());
        extreme.unwrap_or(EXTREMES.len())
    });
    small.sort_by_key(|shape| (shape.is_killer, shape.cells));
    (large, small)
}
