"""The page: a ranked list beside a map. docs/reference/page.md describes it."""
