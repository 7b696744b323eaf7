//! One search: scores every tool roughly, then the leading ones closely.

use super::limits::MAX_QUERY_CHARS;
use super::query::{Alternative, Context, Query};
use super::signals::{self, Asked, Signals};
use super::text::Analyzer;
use super::{Hit, ToolIndex, gist, intents, score};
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
    /// Whether the query is nothing but their names.
    pub is_only_names: bool,
    /// The best tool for each intent, if the query has several.
    pub for_intents: Vec<usize>,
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
    pub fn search(&mut self, index: &ToolIndex, text: &str, eligible: &dyn Fn(usize) -> bool) {
        let text = clip(text, MAX_QUERY_CHARS);
        self.for_intents.clear();
        let best_for = |intent| {
            self.rank(index, intent);
            self.hits(index, 1, 1.0, eligible).pop().map(|hit| hit.tool)
        };
        let mut tools: Vec<usize> = intents::of(text).into_iter().filter_map(best_for).collect();
        tools.sort_unstable();
        tools.dedup();
        self.for_intents = tools;
        self.rank(index, text);
    }

    /// Gives every tool its rough score.
    fn rank(&mut self, index: &ToolIndex, text: &str) {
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

        for (members, instructions) in index.servers.iter().zip(index.tool_count..) {
            for tool in members.iter().map(|&tool| tool as usize) {
                for evidence in [&mut self.keywords, &mut self.cosines] {
                    evidence[tool] = score::with_instructions(evidence[tool], evidence[instructions]);
                }
                self.rough[tool] = score::rough(self.keywords[tool] * self.keyword_scale, self.cosines[tool]);
            }
        }
        self.rough.truncate(index.tool_count);
        self.named.iter().for_each(|&tool| self.rough[tool] += score::NAMED);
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

    /// Whether the catalog's relevance reaches this share of the floor.
    pub fn reaches(&self, share_of_floor: f32) -> bool {
        self.relevance >= share_of_floor * score::floor(&self.query) && !self.query.phrasing.asks_what_exists()
    }

    pub fn signals(&self, index: &ToolIndex, tool: usize) -> Signals {
        let keywords = self.keywords[tool] * self.keyword_scale;
        signals::of(keywords, self.cosines[tool], &index.headlines.of(tool), &self.query, &self.asked)
    }

    /// The best `limit` tools. Unless the catalog [reaches](Self::reaches) `share_of_floor`, only those that are named.
    pub fn hits(
        &mut self,
        index: &ToolIndex,
        limit: usize,
        share_of_floor: f32,
        eligible: &dyn Fn(usize) -> bool,
    ) -> Vec<Hit> {
        let fits = self.reaches(share_of_floor);
        self.find_leaders(
            limit.max(LEADERS),
            if fits { self.best * score::SHARE_OF_BEST } else { SURELY_NAMED },
            eligible,
        );
        if self.leaders.len() > LEADERS {
            self.leaders.select_nth_unstable_by(LEADERS, best_first);
        }
        for at in 0..self.leaders.len().min(LEADERS) {
            self.leaders[at].score += score::second_look(&self.signals(index, self.leaders[at].tool));
        }
        self.leaders.sort_unstable_by(best_first);
        if fits {
            self.promote_intents();
        }
        self.leaders.drain(..).take(limit).collect()
    }

    /// Puts the best tool for each intent first but for those that are named, with the score of that place.
    fn promote_intents(&mut self) {
        let Self { leaders, for_intents, rough, .. } = self;
        let first = leaders.partition_point(|hit| hit.score >= SURELY_NAMED);
        let Some(&Hit { score, .. }) = leaders.get(first).filter(|_| for_intents.len() > 1) else { return };
        let mut promoted = Vec::from_iter(for_intents.iter().copied().filter(|&tool| rough[tool] < SURELY_NAMED));
        promoted.sort_by_key(|&tool| leaders.iter().take(LEADERS).position(|hit| hit.tool == tool).unwrap_or(LEADERS));
        leaders.retain(|hit| !promoted.contains(&hit.tool));
        leaders.splice(first..first, promoted.into_iter().map(|tool| Hit { tool, score }));
    }

    /// Puts the `count` eligible tools with the best rough scores from `least` on in `leaders`, in no order.
    fn find_leaders(&mut self, count: usize, mut least: f32, eligible: &dyn Fn(usize) -> bool) {
        for (tool, &score) in self.rough.iter().enumerate() {
            if score >= least && eligible(tool) {
                self.leaders.push(Hit { tool, score });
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
