question: >
  How often does each letter occur in each language, and how near is that to the published tables?

default_scale: 0.01
defaults: {job: letters, engine: hadoop, split_bytes: 128MiB}

configurations:
  - {name: english, language: english, size: 1211MB}
  - {name: italian, language: italian, size: 1300MB}
  - {name: spanish, language: spanish, size: 130MB}
  # One more for each other language in the corpus, which may have another script.
  - {name: other, language: others, size: 130MB, alphabet: all}

figures:
  - name: letter-frequencies
    kind: letter-shares
    order: 5
    title: How often does each letter occur?
    of: ["*", letters/00]
    earlier_study: true
