format: 2
order: 4
experiments: [epsilon_by_episodes, epsilon_by_frames, rewards_apart, last_flap, limits]
figures:
  crash-sites:

contrasts:
  epsilon-episodes:
    change: At equal episodes, the article's ε-greedy
    sweep: epsilon_by_episodes
    point: {epsilon.decay: 0.995}
    against: {epsilon.start: 0}
  epsilon-frames:
    change: At equal frames, the article's ε-greedy
    sweep: epsilon_by_frames
    point: {frames: 148000000, epsilon.decay: 0.995}
    against: {frames: 148000000, epsilon.start: 0}
  more-frames:
    change: Giving ε-greedy the mild run's frames
    sweep: epsilon_by_frames
    point: {frames: 148000000, epsilon.decay: 0.995}
    against: {frames: 19000000, epsilon.decay: 0.995}
  pipe-reward:
    change: The higher pipe reward alone
    sweep: rewards_apart
    point: {rewards.pipe: 5, rewards.crash: -1000}
    against: {rewards.pipe: 2, rewards.crash: -1000}
  crash-reward:
    change: The harsher crash reward alone
    sweep: rewards_apart
    point: {rewards.pipe: 2, rewards.crash: -100000}
    against: {rewards.pipe: 2, rewards.crash: -1000}
  last-flap:
    change: The penalty for the last flap
    sweep: last_flap
    point: {penalise_last_flap: true}
    against: {penalise_last_flap: false}
  grid:
    change: A 2 px grid alone
    sweep: limits
    point: {grid: 2, learning_rate: 0.7, sight.until_cleared: false}
    against: &article {grid: 5, learning_rate: 0.7, sight.until_cleared: false}
  learning-rate:
    change: A learning rate of 0.1 alone
    sweep: limits
    point: {grid: 5, learning_rate: 0.1, sight.until_cleared: false}
    against: *article
  cleared:
    change: Watching a pair until it is cleared
    sweep: limits
    point: &cleared {grid: 5, learning_rate: 0.7, sight.until_cleared: true, sight.next_gap_cell: null}
    against: *article
  sight:
    change: Seeing the next gap on top of that
    sweep: limits
    point: {grid: 5, learning_rate: 0.7, sight.next_gap_cell: 50}
    against: *cleared
