//! Keywords, boosts and points.

use mcp_router_routing::{Index, RankOptions, Reason, Server, Tool, classify_intent, score_tools};

use crate::intent;
use crate::sets::{self, Catalogue};

fn names(query: &str) -> Vec<String> {
    classify_intent(query)
        .into_iter()
        .map(|intent| intent.name)
        .collect()
}

#[test]
fn a_request_can_have_two_intents() {
    assert_eq!(
        names("Deploy to Vercel and create Linear issue"),
        ["deploy", "issue"]
    );
}

#[test]
fn each_core_keyword_gives_its_intent() {
    for (name, keywords) in [
        ("deploy", "deploy vercel railway build"),
        ("database", "sql query supabase table postgres"),
        ("issue", "issue linear bug task sprint"),
        ("code", "commit pr branch merge git"),
        ("test", "test playwright e2e vitest"),
        ("debug", "debug console error screenshot"),
        ("docs", "doc readme markdown guide"),
    ] {
        keywords
            .split(' ')
            .for_each(|keyword| assert_eq!(names(keyword), [name], "{keyword}"));
    }
}

#[test]
fn keywords_match_inflections_but_not_parts_of_words() {
    for (word, name) in [
        ("Deployments", "deploy"),
        ("queries", "database"),
        ("PRs", "code"),
        ("debugging", "debug"),
    ] {
        assert_eq!(names(word), [name]);
    }
    assert_eq!(names("a digital tablet protest"), [""; 0]);
}

#[test]
fn a_stray_keyword_gives_little_confidence() {
    let stray = classify_intent(
        "my aunt bought a lovely old oak table at the village fair, and a table lamp",
    );
    assert_eq!(stray[0].keywords, ["table"]);
    assert!(stray[0].confidence < 0.45);
}

#[test]
fn points_add_up() {
    let index = Index::new(
        [Server::new(
            "vercel",
            [Tool::new("cancel_build", "Stop a deployment")],
        )],
        &[],
    );
    let query = "cancel build, that deploy is wrong";
    let intents = classify_intent(query);
    let mut score = score_tools(&index, &intents, query).remove(0);
    score.award(Reason::Recent);
    let reasons: Vec<_> = score.reasons.iter().map(ToString::to_string).collect();
    assert_eq!(
        reasons,
        [
            "intent:deploy",
            "name:build",
            "description:deploy",
            "named",
            "recent"
        ]
    );
    assert_eq!(score.score, 10 + 5 + 3 + 15 + 2);
}

#[test]
fn a_boost_goes_by_what_a_server_is() {
    let mut servers = sets::servers();
    servers
        .iter_mut()
        .find(|server| server.name == "puppeteer")
        .unwrap()
        .name = "marionette".into();
    let catalogue = Catalogue::new(servers, &[]);
    let intents = classify_intent("e2e");
    let scores = score_tools(&catalogue.index, &intents, "e2e");
    let is_boosted = |name| {
        scores[catalogue.position(name)]
            .reasons
            .contains(&Reason::Intent("test"))
    };
    assert!(is_boosted("marionette/puppeteer_click"));
    assert!(!is_boosted("paypal/create_refund"));
}

#[test]
fn a_users_intent_leads_to_the_server_it_boosts() {
    let catalogue = Catalogue::new(
        sets::servers(),
        &[intent("wet work", &["Project Zebra"], &["Lab"])],
    );
    let ranking = catalogue
        .index
        .rank("anything on project zebra?", &RankOptions::default());
    assert_eq!(ranking.intents[0].keywords, ["Project Zebra"]);
    assert!(catalogue.best(&ranking, 1)[0].starts_with("lab/") && ranking.fits);
    assert!(
        ranking
            .reasons(ranking.tools[0].tool)
            .contains(&"intent:wet work".into())
    );
}

#[test]
fn a_users_keywords_replace_the_built_in_ones() {
    let catalogue = Catalogue::new(sets::servers(), &[intent("deploy", &["yeet"], &[])]);
    let rank = |query| catalogue.index.rank(query, &RankOptions::default());
    assert!(rank("vercel preview").intents.is_empty());
    assert!(
        catalogue
            .best(&rank("yeet"), usize::MAX)
            .contains(&"netlify/deploy_site")
    );
}
