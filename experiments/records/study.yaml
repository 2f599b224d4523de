format: 2
order: 5
experiments: [q_best, gym_best, gym_lidar_best, dqn_best]
figures:
  records:

records:
  q_best:
    task: Classic, table
    published: 50000000
    source: kyokin78/rl-flappybird
    target: 100000000
    conditions: >-
      Theirs is one game, stopped by a cap after over 10 h of training, in its own copy of the game.
      Both see the next gap. Ours also replays courses that made it crash.
  dqn_best:
    task: Pixels
    published: 748
    source: tudorilade/flappybird-dqn-agent
    target: 1500
    conditions: >-
      Theirs is a mean score after 1.45M frames and 9 h, on a game with 8 gap heights; ours has 142.
      Ours plays far more frames, sees a crop of each, and counts the frames since its own last flap.
      It trains on near misses too, and retries the pipes that it crashed on.
  gym_best:
    task: 12 features
    published: 120
    source: A search of public repositories, not counting the model in the package
    target: 100000
    conditions: >-
      The same game. Theirs is approximate; the package's model, run here, is among the Gymnasium DQN's
      baselines. Ours rescales the features, trains on near misses too, and retries the pipes that it crashed on.
  gym_lidar_best:
    task: LIDAR
    published: 13156
    source: markub3327/rl-toolkit
    target: 26400
    conditions: >-
      The same game. Theirs is a transformer over recent scans, at a cost that is not given.
      Ours stacks scans and counts the frames since its own last flap. It trains on near misses too, meets
      more of the extreme gaps, retries the pipes that it crashed on, and keeps its best weights by a validation.
