"""Stable-Baselines3's PPO on a vector environment. It needs `pip install stable-baselines3`."""

from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv, VecNormalize


class Baselines3Env(VecEnv):
    """Stable-Baselines3 has its own interface to many games at once."""

    def __init__(self, env):
        self.env = env
        super().__init__(env.num_envs, env.single_observation_space, env.single_action_space)

    def reset(self):
        return self.env.reset()[0]

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        observations, rewards, crashed, stopped, info = self.env.step(self.actions)
        infos = [{} for _ in rewards]
        for game in (crashed | stopped).nonzero()[0]:
            infos[game]["terminal_observation"] = info["final_obs"][game]
            infos[game]["TimeLimit.truncated"] = not crashed[game]
        return observations, rewards, crashed | stopped, infos

    def get_attr(self, name, indices=None):
        return [getattr(self.env, name)] * self.num_envs

    def close(self):
        self.env.close()

    set_attr = env_method = env_is_wrapped = None  # PPO calls none of these


def train(make_env, seed, steps=2_000_000, learning_rate=0.001):
    games = make_env(64, autoreset_mode="SameStep", score_limit=50)
    env = VecNormalize(Baselines3Env(games))
    model = PPO(
        "MlpPolicy",
        env,
        lambda left: learning_rate * left,
        n_steps=128,
        batch_size=1024,
        n_epochs=4,
        seed=seed,
        device="cpu",
    )
    model.learn(steps)
    return lambda seen: model.predict(env.normalize_obs(seen), deterministic=True)[0]
