//! The `bm25` crate as Codex sets it up, timed in Rust. It reads a job and writes a trial, as `../../trial.ts` does.

use std::time::Instant;

use bm25::{Document, Language, SearchEngine, SearchEngineBuilder};
use serde_json::{Value, json};

fn add_schema(schema: &Value, parts: &mut Vec<String>) {
    parts.extend(schema["description"].as_str().map(String::from));
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        parts.push(name.clone());
        add_schema(property, parts);
    }
    for inner in schema.get("items").into_iter().chain(schema["anyOf"].as_array().into_iter().flatten()) {
        add_schema(inner, parts);
    }
}

fn build(tools: &[Value]) -> SearchEngine<usize> {
    let documents = tools.iter().enumerate().map(|(at, tool)| {
        let [name, description] = ["name", "description"].map(|field| tool[field].as_str().unwrap_or_default());
        let mut parts = vec![name.to_owned(), name.replace('_', " "), description.to_owned()];
        add_schema(&tool["parameters"], &mut parts);
        Document::new(at, parts.join(" "))
    });
    SearchEngineBuilder::with_documents(Language::English, documents).build()
}

fn resident_bytes() -> f64 {
    memory_stats::memory_stats().expect("this system reports memory").physical_mem as f64
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = std::fs::read_to_string(std::env::args().nth(1).ok_or("give the job's file")?)?;
    let job: Value = serde_json::from_str(&text)?;
    let tools = job["tools"].as_array().ok_or("no tools")?;
    let queries: Vec<_> = job["queries"].as_array().ok_or("no queries")?.iter().filter_map(Value::as_str).collect();

    let before = resident_bytes();
    let (mut build_ms, mut query_us, mut found, mut added_bytes) = (vec![], vec![], vec![], None);
    for _ in 0..job["rounds"].as_u64().ok_or("no rounds")? {
        let start = Instant::now();
        let engine = build(tools);
        build_ms.push(start.elapsed().as_secs_f64() * 1e3);
        added_bytes.get_or_insert_with(|| resident_bytes() - before);
        let start = Instant::now();
        let hits = |query: &&str| engine.search(query, 5).iter().map(|hit| &tools[hit.document.id]["name"]).collect();
        found = queries.iter().map(hits).collect::<Vec<Vec<_>>>();
        query_us.push(start.elapsed().as_secs_f64() * 1e6 / queries.len() as f64);
    }
    println!("{}", json!({ "buildMs": build_ms, "queryUs": query_us, "addedBytes": added_bytes, "found": found }));
    Ok(())
}
