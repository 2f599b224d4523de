format: 2
family: tabular
seeds: 4
discount: 1.0
epsilon:
  schedule: constant
  start: 0.0
  end:
  over:
  decay:
pipe_gap: 100
gap_tops:
rewards:
  pipe: 0.0
  alive: 0.0
  crash: -1.0
episodes:
frames: 20000000
max_score: 100000
grid: 1
sight:
  until_cleared: true
  next_gap_cell: 20
update: lowest
learning_rate:
crash_moves: 1
penalise_last_flap: false
practice_rounds: 100
evaluation:
  games: 100
  max_score: 1000000
