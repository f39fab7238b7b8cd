task: sums
dataset_path: json
dataset_kwargs: {data_files: {test: sums.jsonl}}
test_split: test
output_type: generate_until
doc_to_text: "What is {{a}} plus 100?"
doc_to_target: "{{a + 100}}"
filter_list:
  - {name: whole, filter: [{function: take_first}]}
  - {name: first-digit, filter: [{function: regex, regex_pattern: '(\d)'}, {function: take_first}]}
metric_list: [{metric: exact_match, aggregation: mean, higher_is_better: true}]
