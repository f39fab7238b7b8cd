"""Whether a reply gives a short answer in some wording. `answer_search` starts it."""
