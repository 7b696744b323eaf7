//! The settings and their patterns. The first line is a tool's name; the rest is JSON, and also a list of patterns.

#![no_main]

use lazy_tools::Config;
use lazy_tools::policy::Policy;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (name, rest) = text.split_once('\n').unwrap_or(("", text));
    let patterns: Vec<_> = rest.lines().map(String::from).collect();
    let (defer, no_defer) = patterns.split_at(patterns.len() / 2);
    let from_json = Config::parse(rest).map(|config| {
        config.keywords.of(name).for_each(drop);
        config.policy
    });
    for outcome in [from_json, Policy::new(Some(defer), Some(no_defer))] {
        match outcome {
            Ok(policy) => {
                assert_eq!(policy.placement(name), policy.placement(&name.to_ascii_uppercase()));
                policy.unmatched([name].into_iter());
            }
            Err(error) => assert!(error.to_string().chars().count() < 2000),
        }
    }
});
