//! One search: scores every tool roughly, then the leading ones closely.

use super::gist;
use super::headline::Asked;
use super::limits::MAX_QUERY_CHARS;
use super::query::{Alternative, Context, Query};
use super::text::Analyzer;
use super::{Hit, ToolIndex, score};
use crate::text::clip;

/// How many tools get the close look. It only adds, so the hits of a smaller limit are the first of a larger one.
const LEADERS: usize = 24;

/// Only a tool that the query names scores this much.
const SURELY_NAMED: f32 = score::NAMED / 2.0;

/// What one search knows about each tool. The buffers are reused, so a search allocates little but its result.
#[derive(Default)]
pub struct Ranking {
    pub query: Query,
    /// The sum, over the clauses, of the best that the tool earns from any one alternative.
    pub keywords: Vec<f32>,
    pub cosines: Vec<f32>,
    pub rough: Vec<f32>,
    pub keyword_scale: f32,
    /// The tools that the query names.
    pub named: Vec<usize>,
    pub is_only_names: bool,
    /// How well the catalog as a whole answers the query: its best tool's keywords, and its closest gist.
    pub relevance: f32,
    /// The highest rough score.
    best: f32,
    asked: Asked,
    analyzer: Analyzer,
    name_key: String,
    earned: Vec<f32>,
    leaders: Vec<Hit>,
}

impl Ranking {
    pub fn rank(&mut self, index: &ToolIndex, text: &str) {
        let text = clip(text, MAX_QUERY_CHARS);
        let lexicon = index.lexicon.as_deref();
        self.asked.unset(&self.query.alternatives);
        self.query.read(
            text,
            &mut self.analyzer,
            Context { vocabulary: &index.vocabulary, postings: &index.postings, lexicon },
        );
        self.asked.set(&self.query.alternatives, index.vocabulary.term_count());
        self.named.clear();
        self.is_only_names = index.names.named_by(text, &mut self.name_key, &mut self.named);

        for scores in [&mut self.keywords, &mut self.cosines, &mut self.earned] {
            scores.clear();
            scores.resize(index.tool_count + index.servers.len(), 0.0);
        }
        self.score_keywords(index);
        if let Some(gist) = lexicon.and_then(|lexicon| self.query.gist(lexicon)) {
            gist::cosines(&gist, &index.gists, &mut self.cosines);
        }
        self.keyword_scale = score::keyword_scale(highest(&self.keywords), &self.query);
        self.rough.clear();
        let evidence = self.keywords.iter().zip(&self.cosines);
        self.rough.extend(evidence.map(|(keywords, &cosine)| score::rough(keywords * self.keyword_scale, cosine)));

        self.best = highest(&self.rough);
        let best_tool = self.rough.iter().position(|&rough| rough == self.best);
        self.relevance = best_tool.map_or(0.0, |tool| {
            let has = |own: &&Alternative| own.via.is_none() && index.postings.impact(own.term, tool).is_some();
            let present: f32 = self.query.alternatives.iter().filter(has).map(|own| own.weight).sum();
            let relevance = score::relevance(self.keywords[tool], highest(&self.cosines), &self.query);
            relevance.max(score::relevance_of_presence(present, &self.query))
        });
        for (members, server) in index.servers.iter().zip(index.tool_count..) {
            let inherited = score::INSTRUCTIONS_SHARE * self.rough[server];
            members.iter().for_each(|&tool| self.rough[tool as usize] = self.rough[tool as usize].max(inherited));
        }
        self.rough.truncate(index.tool_count);
    }

    fn score_keywords(&mut self, index: &ToolIndex) {
        let Self { query, keywords, earned, .. } = self;
        for clause in query.clauses() {
            for alternative in clause {
                for posting in index.postings.of(alternative.term) {
                    let best = &mut earned[posting.tool as usize];
                    *best = larger(*best, alternative.weight * posting.impact);
                }
            }
            keywords.iter_mut().zip(earned.iter_mut()).for_each(|(sum, earned)| *sum += std::mem::take(earned));
        }
    }

    /// Whether the catalog has something for the query.
    pub fn fits(&self) -> bool {
        self.relevance >= score::floor(&self.query) && !self.query.asks_what_exists()
    }

    /// The best `limit` tools as if the floor were a little lower.
    pub fn nearest(&mut self, index: &ToolIndex, limit: usize, eligible: &dyn Fn(usize) -> bool) -> Vec<Hit> {
        self.relevance /= score::NEAR_FLOOR;
        self.hits(index, limit, eligible)
    }

    /// The least rough score of a tool that the query does not name. Infinite if nothing fits.
    fn threshold(&self) -> f32 {
        if self.fits() { self.best * score::SHARE_OF_BEST } else { f32::INFINITY }
    }

    pub fn hits(&mut self, index: &ToolIndex, limit: usize, eligible: &dyn Fn(usize) -> bool) -> Vec<Hit> {
        for &tool in &self.named {
            self.rough[tool] += score::NAMED;
        }
        self.find_leaders(limit.max(LEADERS), eligible);
        let Self { leaders, query, asked, keywords, cosines, .. } = self;
        if leaders.len() > LEADERS {
            leaders.select_nth_unstable_by(LEADERS, best_first);
        }
        for hit in leaders.iter_mut().take(LEADERS) {
            hit.score += score::for_fit(index.headlines.fit(hit.tool, asked, &index.postings, query.mass));
        }
        leaders.sort_unstable_by(best_first);
        let best = leaders.first().map_or(0.0, |hit| hit.score).max(self.best);
        let judged = |hit: Hit| {
            let relevance = score::relevance(keywords[hit.tool], cosines[hit.tool], query);
            Hit { confident: hit.score >= SURELY_NAMED || score::is_confident(relevance, hit.score, best), ..hit }
        };
        leaders.drain(..).take(limit).map(judged).collect()
    }

    /// Puts the `count` eligible tools with the best rough scores in `leaders`, in no order.
    fn find_leaders(&mut self, count: usize, eligible: &dyn Fn(usize) -> bool) {
        let mut least = self.threshold().min(SURELY_NAMED);
        for (tool, &score) in self.rough.iter().enumerate() {
            if score >= least && eligible(tool) {
                self.leaders.push(Hit { tool, score, confident: false });
                if self.leaders.len() / 2 >= count {
                    least = keep_best(&mut self.leaders, count).next_up();
                }
            }
        }
        if self.leaders.len() > count {
            keep_best(&mut self.leaders, count);
        }
    }
}

/// Equal scores keep the catalog's order.
fn best_first(a: &Hit, b: &Hit) -> std::cmp::Ordering {
    b.score.total_cmp(&a.score).then(a.tool.cmp(&b.tool))
}

/// Drops all but the best `count`, and returns the least score kept.
fn keep_best(hits: &mut Vec<Hit>, count: usize) -> f32 {
    let least = hits.select_nth_unstable_by(count - 1, best_first).1.score;
    hits.truncate(count);
    least
}

/// One instruction, unlike `f32::max`, which must handle NaN.
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The highest of `scores`, or 0. Positive floats order as their bits do, and a maximum of integers is vectorised.
fn highest(scores: &[f32]) -> f32 {
    f32::from_bits(scores.iter().fold(0, |highest, score| highest.max(score.to_bits() as i32)) as u32)
}
