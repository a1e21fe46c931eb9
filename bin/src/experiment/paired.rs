//! Telling a change from noise, by Student's t over the differences within pairs.

use serde::Serialize;

/// The t that is exceeded, one way or the other, one time in twenty: by degrees of freedom, from 1.
const T_95: [f64; 10] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228];

/// One measure at one time, over all the seeds.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Paired {
    /// The mean on each side.
    pub a: f64,
    pub b: f64,
    /// The mean of B less A.
    pub difference: f64,
    /// Where the true difference lies. One seed cannot say.
    pub interval_95: Option<[f64; 2]>,
    pub verdict: Verdict,
    pub a_by_seed: Vec<f64>,
    pub b_by_seed: Vec<f64>,
}

/// What B does to a measure.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Verdict {
    /// No seed differs.
    Same,
    /// The interval takes in 0.
    Noise,
    Higher,
    Lower,
    /// There is only one seed.
    Unknown,
}

impl Paired {
    pub fn of(a_by_seed: Vec<f64>, b_by_seed: Vec<f64>) -> Paired {
        let differences = Vec::from_iter(a_by_seed.iter().zip(&b_by_seed).map(|(a, b)| b - a));
        let (seeds, difference) = (differences.len(), mean(&differences));
        let interval_95 = (seeds > 1).then(|| {
            let squares: f64 = differences.iter().map(|it| (it - difference).powi(2)).sum();
            let reach = t_95(seeds - 1) * (squares / (seeds * (seeds - 1)) as f64).sqrt();
            [difference - reach, difference + reach]
        });
        let verdict = match interval_95 {
            _ if a_by_seed == b_by_seed => Verdict::Same,
            None => Verdict::Unknown,
            Some([low, _]) if low > 0.0 => Verdict::Higher,
            Some([_, high]) if high < 0.0 => Verdict::Lower,
            Some(_) => Verdict::Noise,
        };
        let (a, b) = (mean(&a_by_seed), mean(&b_by_seed));
        Paired { a, b, difference, interval_95, verdict, a_by_seed, b_by_seed }
    }
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

/// Past the table, Fisher's expansion about the normal 1.96 is right to three decimal places.
fn t_95(freedom: usize) -> f64 {
    let n = freedom as f64;
    let expansion = 1.959_964 + (2.372_27 + (2.822_5 + 2.555_8 / n) / n) / n;
    T_95.get(freedom - 1).copied().unwrap_or(expansion)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_expansion_agrees_with_the_printed_tables() {
        for (freedom, printed) in [(11, 2.201), (19, 2.093), (30, 2.042), (120, 1.980)] {
            assert!((t_95(freedom) - printed).abs() < 0.0006, "{freedom}");
        }
    }

    #[test]
    fn the_interval_is_of_the_differences_however_far_apart_the_seeds_are() {
        // Differences of 4, 5 and 6 have a standard deviation of 1.
        let paired = Paired::of(vec![0.0, 100.0, 1000.0], vec![4.0, 105.0, 1006.0]);
        let ([low, high], reach) = (paired.interval_95.unwrap(), 4.303 / 3f64.sqrt());
        assert!((low - (5.0 - reach)).abs() < 1e-9 && (high - (5.0 + reach)).abs() < 1e-9);
        assert_eq!((paired.difference, paired.verdict), (5.0, Verdict::Higher));
    }

    #[test]
    fn only_an_interval_clear_of_nought_is_a_change() {
        let verdict = |b: &[f64]| Paired::of(vec![10.0; b.len()], b.to_vec()).verdict;
        assert_eq!(verdict(&[10.0, 10.0]), Verdict::Same);
        assert_eq!(verdict(&[11.0, 12.0, 13.0]), Verdict::Noise);
        assert_eq!(verdict(&[4.0, 5.0, 6.0]), Verdict::Lower);
        assert_eq!(verdict(&[90.0]), Verdict::Unknown);
    }
}
