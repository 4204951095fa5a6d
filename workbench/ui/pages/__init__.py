"""HTML that needs no kernel: summaries, studies, replays and pages to print."""
