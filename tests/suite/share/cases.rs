use super::{causes, opened};
use crate::corpus::cases;
use crate::secrets::support::{assert_lacks, posted, preview, reports};

/// How the secrets that were planted in the cases start.
const PLANTED: [&str; 3] = ["fake-", "FAKE-", "throwaway-key-"];

fn check_every_case(plan: &str, with_files: bool) {
    let mut lengths = Vec::new();
    for case in cases() {
        let Some(mut session) = case.session(plan) else { continue };
        if !with_files {
            session.set_files(Default::default()).unwrap();
        }
        let preview = preview(&session);
        let received = opened(&preview.link);
        assert_eq!(preview.differences, [""; 0], "{}", case.name);
        assert_eq!(causes(&received), causes(&session), "{}", case.name);
        let values = serde_json::to_string(&preview.values).unwrap();
        let shown = [reports(&session), posted(&preview), reports(&received), values].concat();
        PLANTED.iter().for_each(|prefix| assert_lacks(&shown, prefix));
        lengths.push(preview.link.len());
    }
    let short = lengths.iter().filter(|length| **length <= 4_000).count();
    assert!(short > 0 && short * 10 >= lengths.len() * 9, "{lengths:?}");
}

#[test]
fn links_from_json_give_the_same_causes_and_no_secret() {
    check_every_case("plan.json", true);
}

#[test]
fn links_from_text_give_the_same_causes_and_no_secret() {
    check_every_case("plan.txt", true);
}

#[test]
fn links_without_configuration_give_the_same_causes_and_no_secret() {
    check_every_case("plan.json", false);
    check_every_case("plan.txt", false);
}
