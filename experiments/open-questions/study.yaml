format: 2
order: 4
experiments: [epsilon_by_episodes, epsilon_by_frames, rewards_apart, last_flap, limits, collapse]
figures:
  effects:
  crash-sites:
  sweep-curves: [collapse]
falls: [collapse]
labels:
  blame_earlier_pairs true: The article's agent
  blame_earlier_pairs false: With blame stopped at the turn

contrasts:
  epsilon-episodes:
    change: ε-greedy, at equal episodes
    sweep: epsilon_by_episodes
    point: {epsilon.decay: 0.995}
    against: {epsilon.start: 0}
  epsilon-frames:
    change: ε-greedy, at equal frames
    sweep: epsilon_by_frames
    point: {frames: 148000000, epsilon.decay: 0.995}
    against: {frames: 148000000, epsilon.start: 0}
  more-frames:
    change: 148M frames for ε-greedy, not 19M
    sweep: epsilon_by_frames
    point: {frames: 148000000, epsilon.decay: 0.995}
    against: {frames: 19000000, epsilon.decay: 0.995}
  pipe-reward:
    change: Pipe reward 5, not 2
    sweep: rewards_apart
    point: {rewards.pipe: 5, rewards.crash: -1000}
    against: {rewards.pipe: 2, rewards.crash: -1000}
  crash-reward:
    change: Crash reward −100,000, not −1,000
    sweep: rewards_apart
    point: {rewards.pipe: 2, rewards.crash: -100000}
    against: {rewards.pipe: 2, rewards.crash: -1000}
  last-flap:
    change: The penalty for the last flap
    sweep: last_flap
    point: {penalise_last_flap: true}
    against: {penalise_last_flap: false}
  grid:
    change: A grid of 2 px, not 5
    sweep: limits
    point: {grid: 2, learning_rate: 0.7, sight.until_cleared: false}
    against: &article {grid: 5, learning_rate: 0.7, sight.until_cleared: false}
  learning-rate:
    change: Learning rate 0.1, not 0.7
    sweep: limits
    point: {grid: 5, learning_rate: 0.1, sight.until_cleared: false}
    against: *article
  cleared:
    change: Watching a pair until it is cleared
    sweep: limits
    point: &cleared {grid: 5, learning_rate: 0.7, sight.until_cleared: true, sight.next_gap_cell: null}
    against: *article
  sight:
    change: With that watching, also seeing the next gap
    sweep: limits
    point: {grid: 5, learning_rate: 0.7, sight.next_gap_cell: 50}
    against: *cleared
  cleared-slowly:
    change: With that watching, learning rate 0.1
    sweep: limits
    point: {grid: 5, learning_rate: 0.1, sight.until_cleared: true, sight.next_gap_cell: null}
    against: *cleared
