format: 2
family: gym
seeds: 10
discount: 0.98
epsilon:
  schedule: exponential
  start: 1.0
  end: 0.001
  over:
  decay: 0.99995
pipe_gap: 100
gap_tops:
learning_rate: 0.0005
steps: 5120000
games: 128
history: 8
hidden:
- 128
- 64
evaluation:
  games: 100
  max_score: 1000
  epsilon: 0.0
checks:
  games: 20
  max_score: 100
  every: 320000
observation: lidar
ray_step: 6
rewards:
  pipe: 1.0
  alive: 0.1
  crash: -1.0
  ceiling: -0.5
  near: -0.5
dueling: false
double: false
target_sync: 100
replay: 300000
warm_up: 3200
batch: 64
clock: steps
update_every: 16
engine: compiled
episodes:
keep: last
log_block:
conventions: keras
