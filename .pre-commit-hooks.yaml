# The hooks that this repository offers to https://pre-commit.com. See docs/check.md.
- id: ontotrans-check
  name: ontotrans check
  description: Find faults in the translations of an ontology. The first run installs ontotrans.
  entry: scripts/ontotrans check
  language: script
  files: &ontologies \.(rdf|rdfs|owl|owx|ofn|obo|ttl|n3|nt|nq|trig|jsonld)$
  # The files are one job, since a finding can involve two of them.
  require_serial: true

- id: ontotrans-check-installed
  name: ontotrans check
  description: The same, with the ontotrans that is on the PATH. It needs no bash.
  entry: ontotrans check
  language: system
  files: *ontologies
  require_serial: true
