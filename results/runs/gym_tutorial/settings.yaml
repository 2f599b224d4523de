format: 2
family: gym
seeds: 1
discount: 0.99
epsilon:
  schedule: exponential
  start: 1.0
  end: 0.05
  over:
  decay: 0.99995
pipe_gap: 100
gap_tops:
learning_rate: 0.0001
steps: 1024000000
games: 256
history: 1
hidden:
- 512
evaluation:
  games: 100
  max_score: 1000
  epsilon: 0.0
checks:
  games: 20
  max_score: 100
  every: 10240000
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
target_sync: 1
replay: 100000
warm_up: 32
batch: 32
clock: episodes
update_every: 1
engine: compiled
episodes: 1030000
keep: best_episode
log_block: 2000
conventions: pytorch
