use jiff::SignedDuration;
use mcp_router_config::Change;

use super::*;

fn teach(lessons: &Lessons, query: &str, tool: &str, days_ago: i64, may_store: bool) {
    let outcome = Outcome {
        searches: vec![(query.into(), true)],
        tool: tool.into(),
        time: Timestamp::now() - SignedDuration::from_hours(24 * days_ago),
    };
    assert!(lessons.learn(&outcome, may_store).unwrap());
}

fn tools(lessons: &Lessons) -> Vec<String> {
    let current = lessons.current(Timestamp::MIN).into_iter();
    current.map(|(lesson, _)| lesson.tool).collect()
}

#[test]
fn lessons_fade_and_leave_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    let lessons = Lessons::in_folder(folder.path());
    teach(&lessons, "long ago", "a", 40, true);
    teach(&lessons, "last month", "b", 20, true);
    assert_eq!(tools(&lessons), ["b"]);

    let ten_days_ago = Timestamp::now() - SignedDuration::from_hours(240);
    assert!(lessons.current(ten_days_ago).is_empty());
    assert!(Lessons::in_folder(folder.path()).list().is_empty());
}

#[test]
fn the_weakest_make_room() {
    let folder = tempfile::tempdir().unwrap();
    let lessons = Lessons::in_folder(folder.path());
    teach(&lessons, "old", "old", 5, false);
    (0..MAX_LESSONS).for_each(|at| teach(&lessons, &at.to_string(), "new", 0, false));
    assert_eq!(tools(&lessons), ["new"; MAX_LESSONS]);
}

#[test]
fn two_calls_to_another_tool_undo_any_lesson() {
    let folder = tempfile::tempdir().unwrap();
    let lessons = Lessons::in_folder(folder.path());
    (0..10).for_each(|_| teach(&lessons, "Ship it", "wrong", 0, true));
    teach(&lessons, "ship it", "right", 0, true);
    assert_eq!(tools(&lessons), ["right", "wrong"]);
    teach(&lessons, "ship it", "right", 0, true);
    assert_eq!(tools(&lessons), ["right"]);
}

#[test]
fn clearing_reaches_the_memory_of_another_engine() {
    let folder = tempfile::tempdir().unwrap();
    let [engine, other] = [(); 2].map(|()| Lessons::in_folder(folder.path()));
    teach(&engine, "stored", "a", 0, true);
    teach(&engine, "private", "b", 0, false);
    assert_eq!(tools(&other), ["a"]);
    other.clear().unwrap();
    assert!(tools(&engine).is_empty());
}

#[test]
fn an_undo_keeps_what_was_learned_since() {
    let folder = tempfile::tempdir().unwrap();
    let lessons = Lessons::in_folder(folder.path());
    teach(&lessons, "stored", "a", 0, true);
    teach(&lessons, "private", "b", 0, false);
    let ((), change) = Change::record(|| lessons.clear()).unwrap();
    teach(&lessons, "since", "c", 0, true);
    change.undo().unwrap();
    assert_eq!(tools(&lessons), ["b", "c", "a"]);
    assert_eq!(tools(&Lessons::in_folder(folder.path())), ["c", "a"]);
}

#[test]
fn taking_back_undoes_one_giving() {
    let folder = tempfile::tempdir().unwrap();
    let lessons = Lessons::in_folder(folder.path());
    (0..2).for_each(|_| teach(&lessons, "ship it", "a", 0, true));
    lessons.take_back("ship it", "a").unwrap();
    assert_eq!(tools(&lessons), ["a"]);
    lessons.take_back("ship it", "a").unwrap();
    assert!(tools(&lessons).is_empty());
}

#[test]
fn switching_storage_on_or_off_doubles_no_lesson() {
    let folder = tempfile::tempdir().unwrap();
    let lessons = Lessons::in_folder(folder.path());
    for (query, first) in [("stored", true), ("private", false)] {
        teach(&lessons, query, query, 0, first);
        teach(&lessons, query, query, 0, !first);
    }
    assert_eq!(tools(&lessons), ["private", "stored"]);
    assert_eq!(tools(&Lessons::in_folder(folder.path())), ["stored"]);
}
