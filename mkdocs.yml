site_name: Workbench
use_directory_urls: false
strict: true
validation: { omitted_files: warn, unrecognized_links: warn, anchors: warn }
hooks: [scripts/manual_sources.py]
not_in_nav: /source/
extra_css: [manual.css]
extra: { generator: false }

theme:
  name: material
  font: false # fonts would come from the network
  icon: { logo: material/dice-multiple }
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default, primary: blue grey }
    - { media: "(prefers-color-scheme: dark)", scheme: slate, primary: blue grey }

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            filters: ["!^_"]
            heading_level: 3
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_labels: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false
            docstring_section_style: list

nav:
  - Workbench: index.md
  - How to:
      - tasks/change-a-rule.md
      - tutorial.md
      - card-tutorial.md
      - tasks/find-what-is-broken.md
      - tasks/publish-a-report.md
      - tasks/run-a-class.md
      - glossary.md
  - Change and play:
      - variants.md
      - board-and-lab.md
      - tables.md
      - versions.md
      - documents.md
      - matches.md
      - printing.md
  - Measure:
      - simulating.md
      - comparing.md
      - bots.md
      - learning.md
      - scenarios.md
      - long-runs.md
  - Get advice:
      - audit.md
      - questions.md
      - skill.md
      - tuning.md
      - breaking.md
      - solving.md
  - Your own game:
      - writing-a-game.md
      - moves.md
      - secrets.md
      - scores.md
      - cards.md
      - card-report.md
      - parts.md
      - scenes.md
      - compiled-rules.md
      - learning-agents.md
  - The games:
      - games/decoys.md
      - games/resistance.md
      - games/herotable.md
      - games/subversion.md
      - map-editor.md
      - games/goblins.md
      - games/bazaar.md
  - Teach:
      - class.md
      - classroom.md
      - app.md
      - course/README.md
      - course/1-hidden-information.md
      - course/2-deduction.md
      - course/3-dice-and-choice.md
      - course/4-maps-and-snowballs.md
      - course/5-economies-and-risk.md
      - course/6-evidence-and-balance.md
      - course/7-dominance-and-bluff.md
  - Every name:
      - reference/playing.md
      - reference/studies.md
      - reference/rules.md
      - reference/parts.md
      - reference/tools.md
  - Reference:
      - command-line.md
      - figures.md
      - files.md
      - speed.md
      - architecture.md
      - contributing.md
      - Changelog: changelog.md
