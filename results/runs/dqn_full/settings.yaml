format: 2
family: pixels
seeds: 2
discount: 0.99
epsilon:
  schedule: linear
  start: 0.1
  end: 0.001
  over: 3000000
  decay:
pipe_gap: 100
gap_tops:
learning_rate: 0.0001
steps: 2250000
games: 1
history: 4
hidden:
- 512
evaluation:
  games: 160
  max_score: 10000
  epsilon: 0.0001
checks:
  games: 20
  max_score: 1000
  every: 25000
rewards:
  pipe: 1.0
  alive: 0.0
  crash: -1.0
dueling: false
double: false
target_sync:
replay: 50000
warm_up: 3200
batch: 32
clock: steps
update_every: 1
anti_aliasing: false
first_seed: 0
learner: auto
