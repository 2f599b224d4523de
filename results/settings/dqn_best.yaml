- seeds: 2
  discount: 0.98
  epsilon:
    schedule: exponential
    start: 1.0
    end: 0.02
    decay: 0.999997
  pipe_gap: 100
  gap_tops:
  learning_rate: 0.001
  steps: 20480000
  games: 128
  history: 1
  hidden:
  - 128
  - 64
  evaluation:
    games: 200
    max_score: 500
    epsilon: 0.0
  checks:
    games: 100
    max_score: 50
    every: 2048000
  observation: pixels
  rollout: 16
  minibatches: 8
  trace_decay: 0.8
  anneal_steps: 20480000
  restart_at: 50
  margin: 8
  rewind: 5
