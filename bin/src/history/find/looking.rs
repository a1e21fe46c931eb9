//! Reading a formula at one instant, for everything that its stars stand for.

use holdfast_world::text::Name;
use holdfast_world::{Path, View, World, WorldTime};
use serde_json::Value;

use crate::history::condition::{Formula, Reading, is_of_things};
use crate::history::scene::ANY;
use crate::history::{Result, Viewpoint};

/// What each star stands for, in the order of the [`Plan`]'s. It is none where there is nothing.
pub(super) type Binding = Vec<Option<String>>;

/// What a formula's tests read, for each binding.
pub(super) type Look = Vec<(Binding, Vec<Reading>)>;

/// A formula, ready to be read often.
pub(super) struct Plan {
    pub formula: Formula,
    /// What each `*` follows.
    pub stars: Vec<Path>,
    /// For each of those, and for each path of each test, how it is reached.
    routes: Vec<Route>,
    tests: Vec<Vec<Route>>,
}

/// The way to the values of one path.
struct Route {
    /// Each is a name, or the number of a star.
    parts: Vec<Result<String, usize>>,
    /// How many of the parts the view is asked for. The rest are found within its answer.
    asked: usize,
}

/// The values that one look has fetched.
struct Fetched<'a>(View<'a>, Vec<(Path, Option<Value>)>);

impl Plan {
    pub fn of(formula: Formula) -> Plan {
        let stars = formula.stars();
        let route = |path: &Path| Route::to(path, &stars);
        let tests = formula.tests.iter().map(|test| test.paths().map(route).collect()).collect();
        Plan { routes: stars.iter().map(route).collect(), tests, formula, stars }
    }

    /// The collection, or `battles`, whose members its first star stands for one by one.
    pub fn things(&self) -> Option<&str> {
        self.stars.first().filter(|star| is_of_things(star)).map(|star| &*star.parts()[0])
    }

    /// Whether it has a test that is not about one of those.
    pub fn has_a_test_of_nothing(&self) -> bool {
        let is_free = |routes: &Vec<Route>| routes.iter().all(|it| !it.parts.contains(&Err(0)));
        self.things().is_none() || self.tests.iter().any(is_free)
    }

    /// `path` with a name for each `*`, if each stands for something.
    pub fn fill(&self, path: &Path, binding: &Binding) -> Option<Path> {
        Route::to(path, &self.stars).fill(binding).map(Path::from_iter)
    }

    /// The path that an answer for `binding` names.
    pub fn lead(&self, binding: &Binding) -> Path {
        let mut paths = [self.formula.lead()].into_iter().chain(self.formula.paths());
        paths.find_map(|path| self.fill(path, binding)).unwrap_or_default()
    }

    /// Reads it for one `thing`, or for none, and for all that the other stars then stand for.
    pub fn look(&self, view: View, thing: Option<String>) -> Look {
        let mut fetched = Fetched(view, Vec::new());
        let mut bindings: Vec<Binding> = vec![self.things().map(|_| thing).into_iter().collect()];
        for route in &self.routes[bindings[0].len()..] {
            let mut longer = Vec::new();
            for binding in bindings {
                let mut keys: Vec<Option<String>> = match fetched.value(route, &binding).flatten() {
                    Some(Value::Object(table)) => table.keys().cloned().map(Some).collect(),
                    Some(Value::Array(items)) => {
                        (0..items.len()).map(|n| Some(n.to_string())).collect()
                    }
                    _ => Vec::new(),
                };
                keys.extend(keys.is_empty().then_some(None));
                longer.extend(keys.into_iter().map(|key| [&binding[..], &[key]].concat()));
            }
            bindings = longer;
        }
        let read = |binding: Binding| {
            let readings = self.read_in(&mut fetched, &binding);
            (binding, readings)
        };
        let mut look: Look = bindings.into_iter().map(read).collect();
        look.sort_by(|a, b| a.0.cmp(&b.0));
        look
    }

    /// Reads it for one binding, whether or not that still stands for anything.
    pub fn read(&self, view: View, binding: &Binding) -> Vec<Reading> {
        self.read_in(&mut Fetched(view, Vec::new()), binding)
    }

    fn read_in(&self, fetched: &mut Fetched, binding: &Binding) -> Vec<Reading> {
        let mut readings = Vec::with_capacity(self.tests.len());
        for (test, routes) in self.formula.tests.iter().zip(&self.tests) {
            let other = routes.get(1).map(|it| fetched.value(it, binding).map(|it| it.cloned()));
            readings.push(match (fetched.value(&routes[0], binding), other) {
                (None, _) | (_, Some(None)) => Reading::Void,
                (Some(value), other) => test.read(value, other.flatten().flatten().as_ref()),
            });
        }
        readings
    }

    /// Whether it holds by `readings`. Of something that has just gone, no `not` holds.
    pub fn holds(&self, readings: &[Reading], is_there: bool) -> bool {
        let tests = &self.formula.tests;
        self.formula.truth(is_there, &|place| tests[place].truth(&readings[place])).may_hold
    }

    /// Whether nothing can have turned between two looks with no record between them.
    pub fn is_steady(&self, first: &Look, last: &Look) -> bool {
        let are_steady = |first: &[Reading], last: &[Reading]| {
            let pairs = self.formula.tests.iter().zip(first.iter().zip(last));
            pairs.into_iter().all(|(test, (first, last))| test.is_steady(first, last))
        };
        first.len() == last.len()
            && first.iter().zip(last).all(|(a, b)| a.0 == b.0 && are_steady(&a.1, &b.1))
    }
}

impl Route {
    fn to(path: &Path, stars: &[Path]) -> Route {
        let parts = path.parts();
        let part = |place: usize| {
            let follows = |star: &Path| {
                star.parts().len() == place
                    && star.parts().iter().zip(parts).all(|(a, b)| Name::same(a, b))
            };
            let star = stars.iter().position(follows).filter(|_| parts[place] == ANY);
            star.map_or(Ok(parts[place].clone()), Err)
        };
        let parts: Vec<_> = (0..parts.len()).map(part).collect();
        let is_within =
            |part: &Result<String, usize>| matches!(part, Err(n) if !is_of_things(&stars[*n]));
        Route { asked: parts.iter().position(is_within).unwrap_or(parts.len()), parts }
    }

    fn fill(&self, binding: &Binding) -> Option<Vec<String>> {
        let name =
            |part: &Result<String, usize>| part.clone().or_else(|n| binding[n].clone().ok_or(()));
        self.parts.iter().map(|part| name(part).ok()).collect()
    }
}

impl Fetched<'_> {
    /// The value along `route`, if there is one; or nothing if a star there stands for nothing.
    fn value(&mut self, route: &Route, binding: &Binding) -> Option<Option<&Value>> {
        let (Fetched(view, fetched), parts) = (self, route.fill(binding)?);
        let known = fetched.iter().position(|(path, _)| path.parts() == &parts[..route.asked]);
        let place = known.unwrap_or_else(|| {
            let path = Path::from_iter(&parts[..route.asked]);
            let value = view.peek(&path);
            fetched.push((path, value));
            fetched.len() - 1
        });
        Some(fetched[place].1.as_ref().and_then(|value| view.under(value, &parts, route.asked)))
    }
}

impl Viewpoint {
    /// Whether `plan` holds for `binding` in `world` at `time`.
    pub(super) fn holds(
        &self,
        plan: &Plan,
        binding: &Binding,
        world: &World,
        time: WorldTime,
    ) -> Result<bool> {
        self.history.viewing(world, time, |view| {
            let view = view.seen_by(self.lord);
            let thing = plan.things().zip(binding.first().cloned().flatten());
            let is_there =
                thing.is_none_or(|(top, name)| view.peek(&Path::from_iter([top, &name])).is_some());
            Ok(plan.holds(&plan.read(view, binding), is_there))
        })
    }
}
