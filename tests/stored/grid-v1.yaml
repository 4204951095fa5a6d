run:
  - notebook: question.ipynb
    parameters:
      games: [50, 60]
    set:
      connect: [3, 4]
  - notebook: question.ipynb
    quick: true
