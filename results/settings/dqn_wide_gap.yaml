- seeds: 1
  discount: 0.95
  epsilon:
    schedule: linear
    start: 0.03
    end: 0.001
    over: 3000000
  pipe_gap: 160
  gap_tops:
  learning_rate: 0.0001
  steps: 60000
  games: 1
  history: 4
  hidden:
  - 512
  evaluation:
    games: 40
    max_score: 200
    epsilon: 0.0001
  checks:
    games: 20
    max_score: 200
    every: 10000
  rewards:
    pipe: 1.0
    alive: 0.1
    crash: -1.0
  dueling: false
  double: false
  target_sync:
  replay: 50000
  warm_up: 3200
  batch: 32
  clock: steps
  update_every: 4
  anti_aliasing: false
  policy_in_git: false
