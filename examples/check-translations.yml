# A GitHub Actions workflow. Copy it to .github/workflows/ in your ontology's repository, and
# change the three lines that are marked.
name: Check translations

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: OWNER/ontotrans # change: where you get ontotrans
          ref: COMMIT # change: findings can differ between versions, so pin one
          path: .ontotrans
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: .ontotrans/constraints.txt
      # change: your ontology's folder or files, and your review file
      - run: .ontotrans/scripts/ontotrans check ontology --review review.tsv --require-approval
