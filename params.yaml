# Every experiment's settings. docs/settings.md gives the limits; `flappylab check` tests them.
# An experiment lists only what differs from its family's defaults.
format: 1  # version of this file's layout

defaults:
  tabular:  # Bhakare and Suman's Q-learning, on the classic game
    seeds: 40  # independent runs, numbered from 0
    episodes: 42663  # budget in episodes, or null; training stops at the first budget reached
    frames: null  # budget in frames, or null
    max_score: 100000  # an episode is stopped, and marked as capped, at this score
    rewards:  # one for each move
      pipe: 2  # for passing a pipe
      alive: 1  # for any other move
      crash: -1000  # for each of the last moves
    crash_moves: 2  # how many of an episode's last moves earn the crash reward
    update: average  # the article's; or lowest, which keeps the lowest target seen
    learning_rate: 0.7  # α; null with update: lowest
    discount: 0.95  # γ
    grid: 5  # side of a state's cell, in pixels
    sight:  # which pipes the state describes
      until_cleared: false  # the article's agent turns to the next pair while still inside one
      next_gap_cell: null  # adds the following gap's height to the state, in cells of this size
    epsilon:  # chance of a random action, by episode
      schedule: constant  # or linear, with end and over; or exponential, with end and decay
      start: 0  # ε in the first episode
    penalise_last_flap: false  # the article describes this penalty, but in its code it never fires
    blame_earlier_pairs: true  # false stops a negative value at the turn from one pair to the next
    practice_rounds: 0  # after the budget, rounds of replaying the courses that make it crash
    pipe_gap: 100  # pixels between the upper and the lower pipe
    gap_tops: null  # a file in courses/ with one gap top a line, in place of random pipes
    evaluation: null  # null scores the last 100 episodes, as the article; or {games, max_score}

  pixels:  # Bhakare and Suman's DQN, on 80×80 frames of the pixel game
    seeds: 4  # independent runs, numbered from 0
    steps: 150000  # budget; raising it continues from the last checkpoint
    games: 1  # played side by side
    rewards:  # one for each step
      pipe: 1  # for passing a pipe
      alive: 0  # for any other step
      crash: -1  # for a crash
    anti_aliasing: false  # in the resize; scikit-image had none by default in 2018
    learner: auto  # sparse, our kernels; or tensorflow; auto takes that only for a GPU
    history: 4  # frames in a state
    hidden: [512]  # dense layers, after the article's three convolutions
    dueling: false  # separate value and advantage heads
    double: false  # double Q-learning; needs a target network
    target_sync: null  # updates between copies to a target network; null for none
    learning_rate: 0.0001  # Adam's
    discount: 0.99  # γ
    replay: 50000  # transitions kept
    warm_up: 3200  # steps before learning starts
    batch: 32  # transitions in an update
    clock: steps  # what update_every and epsilon count after the warm-up: steps or episodes
    update_every: 1  # steps or episodes between updates
    epsilon:  # chance of a random action
      schedule: linear  # or constant; or exponential, with end and decay
      start: 0.1  # ε during the warm-up
      end: 0.001  # its final value
      over: 3000000  # how long it takes to fall
    pipe_gap: 100  # pixels between the upper and the lower pipe
    gap_tops: null  # a file in courses/ with one gap top a line, in place of random pipes
    evaluation:  # of the trained network, on unseen pipes
      games: 160  # as many as the article's
      max_score: 1000  # a game is stopped, and marked as capped, at this score
      epsilon: 0.0001  # the authors'
    checks:  # short evaluations during training, which they do not disturb
      every: 25000  # steps between them
      games: 20  # in each
      max_score: 1000  # a game is stopped at this score

  gym:  # Ghaznavi's DQN, on flappy-bird-gymnasium's game; * marks a departure from the tutorial
    seeds: 10  # independent runs, numbered from 0
    steps: 3200000  # budget; raising it continues from the last checkpoint
    episodes: null  # a second budget; training stops at the first one reached
    games: 256  # played side by side; * 1
    observation: features  # the 12 features, or lidar
    engine: compiled  # our copy of the game, or package for the real one
    rewards:  # the package's
      pipe: 1  # for passing a pipe
      alive: 0.1  # for any other step
      crash: -1  # for a crash
      ceiling: -0.5  # for each step above the screen
    history: 1  # observations in a state
    hidden: [128, 128]  # dense layers; * [512]
    dueling: false  # separate value and advantage heads
    double: false  # double Q-learning; needs a target network
    target_sync: 100  # updates between copies to the target network; null for none; * 1
    learning_rate: 0.00025  # Adam's; * 0.0001
    discount: 0.97  # γ; * 0.99
    replay: 1000000  # transitions kept; * 100000
    warm_up: 3200  # steps before learning starts; * 32
    batch: 32  # transitions in an update
    conventions: keras  # whose initial weights, Adam's ε and mean squared error; * pytorch
    keep: last  # which weights become the policy; * best_episode, those after the best one
    log_block: null  # episodes in a row of the log; null gives each its own
    clock: steps  # what update_every and epsilon count after the warm-up; * episodes
    update_every: 8  # steps or episodes between updates; * 1
    epsilon:  # chance of a random action
      schedule: exponential  # or constant; or linear, with end and over
      start: 1  # ε during the warm-up
      end: 0.001  # its floor; * 0.05
      decay: 0.99995  # its factor at each tick of the clock
    pipe_gap: 100  # pixels between the upper and the lower pipe
    gap_tops: null  # a file in courses/ with one gap top a line, in place of random pipes
    evaluation:  # of the trained network, on unseen pipes
      games: 100  # the same ones that the baselines play
      max_score: 1000  # a game is stopped, and marked as capped, at this score
      epsilon: 0  # greedy
    checks:  # short evaluations during training, which they do not disturb
      every: 320000  # steps between them
      games: 20  # in each
      max_score: 100  # a game is stopped at this score

  pqn:  # our learner without replay, which learns only to avoid a crash
    seeds: 4  # independent runs, numbered from 0
    steps: 65536000  # budget; raising it continues from the last checkpoint
    games: 1024  # played side by side
    observation: features  # the package's 12 features; or its lidar; or the pixel game's pixels
    history: 1  # observations in a state
    hidden: [64, 64]  # dense layers, each with LayerNorm
    rollout: 32  # steps of each game between rounds of learning
    minibatches: 64  # updates in a round
    learning_rate: 0.002  # Adam's, at first
    anneal_steps: 65536000  # steps in which the learning rate falls to a hundredth
    discount: 0.99  # γ
    restart_at: 8  # a game that explores starts again at this score, so that openings stay known
    margin: 4  # in training, missing a pipe by n px, up to this, is a crash with chance 1/2ⁿ
    rewind: 2  # three in four crashed games go back up to so many rollouts, and try again
    extreme_gaps: 0  # in training, the share of gaps that move to the highest or lowest place
    trace_decay: 0.8  # λ
    epsilon:  # chance of a random action, by step
      schedule: exponential  # or constant; or linear, with end and over
      start: 1  # at first; one random action in 16 is a flap
      end: 0.01  # its floor
      decay: 0.9999995  # its factor at each step
    pipe_gap: 100  # pixels between the upper and the lower pipe
    gap_tops: null  # a file in courses/ with one gap top a line, in place of random pipes
    evaluation:  # of the trained network, on unseen pipes
      games: 2000  # played side by side
      max_score: 500  # a game is stopped, and marked as capped, at this score
      epsilon: 0  # greedy
    checks:  # short evaluations during training, which they do not disturb
      every: 4096000  # steps between them
      games: 100  # in each
      max_score: 50  # a game is stopped at this score
    validation: null  # or {start, every, games, max_score}: keep the best weights, not the last
    practice_every: null  # after anneal_steps, steps between searches for crashes; a proof ends the run

# `dvc repro` runs the experiments of every section but on_request. Those of `tabular` are quick, and
# a fresh clone retrains them. The others keep their results in Git, and run only when changed.
tabular:
  q_mild:
    description: Q-learning, mild rewards  # its label in figures and tables
    rewards: {pipe: 2, alive: 1, crash: -1000}  # the article's first run
  q_harsh:
    description: Q-learning, harsh rewards
    rewards: {pipe: 5, alive: 1, crash: -100000}  # the article's text; its last code has -1000000
    episodes: null  # the article gives only the hours
    frames: 72000000  # inferred from them
  q_epsilon_greedy:
    description: Q-learning, ε-greedy
    episodes: 20577  # the length of the authors' log
    epsilon: {schedule: exponential, start: 0.1, end: 0, decay: 0.995}  # as in that log

pixels:
  dqn:
    description: Pixel DQN, as written
    seeds: 20
  dqn_as_coded:
    description: Pixel DQN, as coded
    policy_in_git: false  # it takes 13 MB
    seeds: 10
    rewards: {alive: 0.1}  # the text has 0
    epsilon: {end: 0.0001}  # the text has 0.001
  dqn_full:
    description: Pixel DQN, trained longer  # it continues dqn's checkpoints, where they exist
    policy_in_git: false
    seeds: 2
    steps: 2250000  # so far, of 3003200: the warm-up, and then the whole ε schedule
    evaluation: {max_score: 10000}
  dqn_wide_gap:
    description: Pixel DQN, easier setting  # shows that the learner can learn from pixels
    policy_in_git: false
    seeds: 1
    steps: 60000
    pipe_gap: 160
    rewards: {alive: 0.1}
    discount: 0.95
    update_every: 4
    epsilon: {start: 0.03}
    evaluation: {games: 40, max_score: 200}
    checks: {every: 10000, max_score: 200}

gym:
  gym_dqn:
    description: Faster DQN, 12 features
  gym_dqn_lidar:
    description: Faster DQN, LIDAR
    observation: lidar
    rewards: {near: -0.5}  # undocumented: for each step with a ray under 32 px
    ray_step: 6  # the network gets every sixth ray
    history: 8  # one scan shows neither the speed nor a pipe behind the eye
    steps: 5120000
    games: 128
    hidden: [128, 64]
    learning_rate: 0.0005
    discount: 0.98
    replay: 300000
    batch: 64
    update_every: 16
  gym_tutorial:
    description: The tutorial's DQN
    seeds: 1  # of the 10 that are planned
    episodes: 1030000  # as long as its published run
    steps: 1024000000  # a cap that is not meant to be reached
    hidden: [512]
    target_sync: 1  # it copies after over 10 steps, which every episode has
    learning_rate: 0.0001
    discount: 0.99
    replay: 100000
    warm_up: 32
    clock: episodes
    update_every: 1
    epsilon: {end: 0.05}
    conventions: pytorch
    keep: best_episode
    log_block: 2000
    checks: {every: 10240000}
  gym_target:
    description: The target network, at 1.6M steps
    seeds: 5
    steps: 1600000
    target_sync: [100, null]
  gym_heads:
    description: Double and dueling Q, at 1.6M steps
    seeds: 5
    steps: 1600000
    double: [false, true]
    dueling: [false, true]

pqn:
  gym_best:
    description: PQN, 12 features
    steps: 196608000  # a cap; it stops once it is proved never to crash
    practice_every: 4096000
    evaluation: {games: 100}
  gym_lidar_best:
    description: PQN, LIDAR
    observation: lidar
    ray_step: 6  # the network gets every sixth ray
    history: 12  # the bird is still inside a pair for 9 frames after its eye has left it
    steps: 81920000  # a cap; it stops once it is proved never to crash
    anneal_steps: 32768000
    practice_every: 1638400
    games: 256
    hidden: [128, 128]
    minibatches: 16
    learning_rate: 0.001
    margin: 4
    extreme_gaps: 0.6
    rewind: 3
    epsilon: {end: 0.005, decay: 0.999998}
    evaluation: {games: 100}
  dqn_best:
    description: PQN, pixels  # its key says DQN, but it has no replay
    seeds: 2
    observation: pixels
    steps: 20480000
    anneal_steps: 20480000
    games: 128
    hidden: [128, 64]
    rollout: 16
    minibatches: 8
    learning_rate: 0.001
    discount: 0.98
    restart_at: 50
    margin: 8
    rewind: 5
    epsilon: {end: 0.02, decay: 0.999997}
    evaluation: {games: 200}
    checks: {every: 2048000}

tabular_slow:
  q_best:
    description: Table with practice
    seeds: 4
    episodes: null
    frames: 20000000  # of ordinary play, before the practice
    rewards: {pipe: 0, alive: 0, crash: -1}
    crash_moves: 1
    update: lowest  # a move stays bad once it has led to a crash
    learning_rate: null
    discount: 1
    grid: 1
    sight: {until_cleared: true, next_gap_cell: 20}
    practice_rounds: 100  # it stops as soon as no course makes it crash
    evaluation: {games: 100, max_score: 1000000}

  # A setting that lists values makes a sweep over their grid.
  epsilon_by_episodes:
    description: ε schedules, at the ε-greedy run's 20,577 episodes
    seeds: 20
    episodes: 20577
    epsilon:
      - {schedule: constant, start: 0}
      - {schedule: exponential, start: 0.1, end: 0, decay: 0.995}
      - {schedule: exponential, start: 0.1, end: 0, decay: 0.9995}
      - {schedule: linear, start: 0.1, end: 0, over: 10000}
      - {schedule: constant, start: 0.001}
  epsilon_by_frames:
    description: ε schedules, at equal frames
    seeds: 20
    episodes: null
    frames: [19000000, 148000000]  # about as many as in the authors' ε-greedy and mild logs
    epsilon:
      - {schedule: constant, start: 0}
      - {schedule: exponential, start: 0.1, end: 0, decay: 0.995}
      - {schedule: exponential, start: 0.1, end: 0, decay: 0.9995}
      - {schedule: linear, start: 0.1, end: 0, over: 10000}
      - {schedule: constant, start: 0.001}
  rewards_apart:
    description: The two rewards apart, at 72M frames
    seeds: 20
    episodes: null
    frames: 72000000
    rewards: {pipe: [2, 5], crash: [-1000, -100000]}
  harsh_budgets:
    description: The harsh run at other budgets
    episodes: null
    frames: [25000000, 50000000, 72000000, 150000000]
    rewards: {pipe: 5, crash: [-100000, -1000000]}
  collapse:
    description: The collapse, and a change that removes it
    seeds: 20
    episodes: 30000
    blame_earlier_pairs: [true, false]
  last_flap:
    description: The penalty for the last flap, at 72M frames
    seeds: 20
    episodes: null
    frames: 72000000
    penalise_last_flap: [false, true]
  limits:
    description: Grid, learning rate and sight, at 148M frames
    seeds: 20
    episodes: null
    frames: 148000000
    sight:
      - {until_cleared: false, next_gap_cell: null}
      - {until_cleared: true, next_gap_cell: null}
      - {until_cleared: true, next_gap_cell: 50}
    grid: [5, 2]
    learning_rate: [0.7, 0.1]

# The trained models that flappy-bird-gymnasium ships. They are evaluated, and not trained.
package:
  package_features:
    description: The package's model, 12 features
    observation: features
    evaluation: {games: 200, max_score: 100000, epsilon: 0}
  package_lidar:
    description: The package's model, LIDAR
    observation: lidar
    evaluation: {games: 12, max_score: 8000, epsilon: 0}
  random_play:
    description: Random actions
    observation: features
    evaluation: {games: 1000, max_score: 1000, epsilon: 1}

custom: {}  # your own algorithms; see docs/own-agent.md

# Only `flappylab train NAME` runs these. Move one to its section to put it in the pipeline.
on_request:
  pixels:
    dqn_no_replay:
      description: Pixel DQN, without replay
      policy_in_git: false
      seeds: 5
      replay: 32  # each batch is the newest transitions
  custom:
    sarsa:
      description: SARSA(λ)
      trainer: examples/sarsa.py:train
      env: flappylab/Classic-v0
      baseline: q_mild
    ppo:
      description: PPO, 12 features
      trainer: examples/ppo.py:train
      env: flappylab/Gym-v0
      env_options: {use_lidar: false}
      baseline: gym_dqn
