//! Tells a Canvas group whose name ends in a number from a student whose file begins with one.
//!
//! `team_12_501_9001_sum.c` is the file `sum.c` of `team_12`, handed in by user 501; or the file `9001_sum.c` of
//! user 12. Canvas joins any other number in a name to its neighbours, so there is no third reading.

use super::names::{self, Label};

/// What Canvas wrote into each of the names of one download.
pub fn labels(names: &[&str]) -> Vec<Option<Label>> {
    let both = |name: &&str| Some((names::canvas(name)?, names::canvas_group(name)));
    let readings = Vec::from_iter(names.iter().map(both));
    let all = || readings.iter().flatten();
    let plain = all().filter(|(_, group)| group.is_none());
    let sure = Vec::from_iter(plain.filter_map(|(label, _)| label.attachment));
    let is_group = |own: &Label, group: &Label| {
        let namesakes = || all().filter(|(other, _)| other.student == own.student);
        for (other, its_group) in namesakes().filter(|(other, _)| other.id == own.id) {
            if its_group.is_none() || other.attachment != own.attachment {
                return false;
            }
        }
        // Files that were handed in at about one time have ids that lie close together.
        let distance = |it: &Label| {
            sure.iter()
                .filter_map(|id| Some(id.abs_diff(it.attachment?)))
                .min()
        };
        match distance(group).zip(distance(own)) {
            Some((as_group, as_student)) => as_group < as_student,
            None => {
                ["team", "group"].iter().any(|it| own.student.ends_with(it))
                    || namesakes().any(|(other, group)| group.is_some() && other.id != own.id)
            }
        }
    };
    let choose = |reading: &Option<(Label, Option<Label>)>| {
        let (own, group) = reading.as_ref()?;
        Some(
            group
                .as_ref()
                .filter(|it| is_group(own, it))
                .unwrap_or(own)
                .clone(),
        )
    };
    readings.iter().map(choose).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rest_of_the_download_tells_which_number_is_the_users() {
        for (names, expected) in [
            ("lab_12_501_9001_a.c red_502_9002_a.c", "501 502"),
            ("lab_1_501_9001_a.c lab_2_502_9002_a.c", "501 502"),
            ("team_12_501_9001_a.c", "501"),
            ("team_12_501_text.html", "501"),
            ("one_12_9001_20261234_a.c two_13_9002_a.c", "12 13"),
            ("one_12_9001_1_a.c two_13_9002_1_a.c", "12 13"),
            ("team_12_9001_1_a.c team_12_9002_2_b.c", "12 12"),
        ] {
            let found = labels(&Vec::from_iter(names.split(' ')));
            let ids = Vec::from_iter(found.into_iter().map(|it| it.unwrap().id.unwrap()));
            assert_eq!(ids.join(" "), expected, "{names}");
        }
    }
}
