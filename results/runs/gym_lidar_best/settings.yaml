format: 2
family: pqn
seeds: 4
discount: 0.99
epsilon:
  schedule: exponential
  start: 1.0
  end: 0.005
  over:
  decay: 0.999998
pipe_gap: 100
gap_tops:
learning_rate: 0.001
steps: 81920000
games: 256
history: 12
hidden:
- 128
- 128
evaluation:
  games: 100
  max_score: 500
  epsilon: 0.0
checks:
  games: 100
  max_score: 50
  every: 4096000
observation: lidar
ray_step: 6
rollout: 32
minibatches: 16
trace_decay: 0.8
anneal_steps: 32768000
restart_at: 8
margin: 4
rewind: 3
extreme_gaps: 0.6
validation:
practice_every: 1638400
