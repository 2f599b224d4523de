format: 2
family: gym
seeds: 5
discount: 0.97
epsilon:
  schedule: exponential
  start: 1.0
  end: 0.001
  over:
  decay: 0.99995
pipe_gap: 100
gap_tops:
learning_rate: 0.00025
steps: 1600000
games: 256
history: 1
hidden:
- 128
- 128
evaluation:
  games: 100
  max_score: 1000
  epsilon: 0.0
checks:
  games: 20
  max_score: 100
  every: 320000
observation: features
ray_step:
rewards:
  pipe: 1.0
  alive: 0.1
  crash: -1.0
  ceiling: -0.5
  near:
dueling: false
double: false
target_sync: 100
replay: 1000000
warm_up: 3200
batch: 32
clock: steps
update_every: 8
engine: compiled
episodes:
keep: last
log_block:
conventions: keras
