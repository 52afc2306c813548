"""Each world as a PettingZoo parallel environment, stepped by the kernel that evolution uses."""

import secrets
from typing import Any, ClassVar

import numpy as np

try:
    from gymnasium import spaces
    from pettingzoo import ParallelEnv
except ModuleNotFoundError as error:
    message = "simulation.pettingzoo needs PettingZoo. Install predprey with its extra `pettingzoo`."
    raise ModuleNotFoundError(message, name=error.name) from None

from simulation.config.model import parse_config
from simulation.core.arrays import Array
from simulation.core.episode import Episode
from simulation.core.settings import ConfigError
from simulation.core.streams import Stream
from simulation.evolution.evaluation import Evaluator
from simulation.worlds.base import Pursuit

ByAgent = dict[str, Any]
_SEEDS = 2**53
_NO_NETWORK = "agents bring their own policies, so there is no network to shape"
_REFUSED = {
    "controller": "give sees_mates=True for its one setting that changes what agents observe",
    "hidden": _NO_NETWORK,
    "memory": _NO_NETWORK,
    "signals": "an agent's action only moves its robot, so it has no way to send one",
}


class PursuitEnv(ParallelEnv):
    """The predators are agents, and so are the prey if `prey_agents`; otherwise they act as in evolution.

    Each predator's reward is what the step added to the team's score, and a prey's is the opposite.
    `reset(seed=s)` starts fresh episode 0 of a run with seed s, and each plain `reset()` starts the next.
    Until it is given a seed, an environment has a random one, and so has each copy of it.
    `settings` are the world's. With `sees_mates`, predators also observe team-mates, as that controller does.
    """

    metadata: ClassVar[dict[str, Any]] = {"name": "predprey_v0", "render_modes": ["rgb_array"]}

    def __init__(
        self,
        kind: str = "khepera",
        *,
        prey_agents: bool = False,
        sees_mates: bool = False,
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f'render_mode must be None or "rgb_array", not {render_mode!r}.')
        self.render_mode = render_mode
        for name in settings.keys() & _REFUSED:
            raise ConfigError(f"An environment takes no {name}: {_REFUSED[name]}.", name)
        senses = {} if sees_mates is False else {"sees_mates": sees_mates}
        self._config = parse_config(
            {"world": {"kind": kind, **settings}, "controller": senses, "episodes": 1}
        )
        self._evaluator = Evaluator(self._config)
        world = self._evaluator.world
        # The kernel wants genomes, though an agent's action replaces whatever they decide.
        self._team = world.genome.random(Stream(), world.predators, world.genes)
        self._seed_was_given = False
        self._next_episode: int | None = None  # until the first reset
        self._pursuit: Pursuit = self._evaluator.pursuit(self._team, 0)
        self._frames = [self._pursuit.frame()]

        self.agents: list[str] = []
        self.possible_agents = [f"predator_{number}" for number in range(world.predators)]
        if prey_agents:
            self.possible_agents += [f"prey_{number}" for number in range(self._frames[0].prey)]
        if not self.possible_agents:
            raise ConfigError(
                "Without predators there is no agent, unless prey_agents=True.", "world.predators"
            )
        self.observation_spaces, self.action_spaces = {}, {}
        for robot, agent in enumerate(self.possible_agents):
            shape = world.spaces(robot)
            self.observation_spaces[agent] = spaces.Box(*shape.input_range, (shape.inputs,))
            self.action_spaces[agent] = (
                spaces.Discrete(shape.choices) if shape.choices else spaces.Box(-1, 1, (shape.action_size,))
            )

    def __getstate__(self) -> dict[str, Any]:
        """A copy goes on with the episode under way, but draws its own seed unless one was given."""
        return vars(self) | ({} if self._seed_was_given else {"_next_episode": None})

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        if seed is not None or self._next_episode is None:
            self._seed_was_given = seed is not None
            seed = secrets.randbelow(_SEEDS) if seed is None else int(seed) % _SEEDS
            self._evaluator = Evaluator(self._config.changed({"seed": seed}))
            self._next_episode = 0
        self._pursuit = self._evaluator.pursuit(self._team, self._next_episode)
        self._next_episode += 1
        self._frames = [self._pursuit.frame()]
        self.agents = list(self.possible_agents)
        return self._observations(), {agent: {} for agent in self.agents}

    def step(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        agents, pursuit = self.agents, self._pursuit
        if not agents:
            raise RuntimeError("No episode is under way. Call reset() first.")
        if actions.keys() != set(agents):
            raise ValueError(f"step() needs an action for each of {agents}, not for {list(actions)}.")
        gain = pursuit.step({robot: actions[agent] for robot, agent in enumerate(agents)})
        self._frames.append(pursuit.frame())
        observations = self._observations()
        if pursuit.done:
            self.agents = []
        return (
            observations,
            {agent: gain if robot < len(self._team) else -gain for robot, agent in enumerate(agents)},
            dict.fromkeys(agents, pursuit.done and not pursuit.timed_out),
            dict.fromkeys(agents, pursuit.timed_out),
            {agent: {} for agent in agents},
        )

    def episode(self) -> Episode:
        """The episode so far, to plot or to measure."""
        return Episode.joined(self._frames)

    def render(self) -> Array | None:
        if self.render_mode is None:
            return None
        from matplotlib.backends.backend_agg import FigureCanvasAgg

        from simulation.analysis.figures.behaviour import plot_episode

        canvas = FigureCanvasAgg(plot_episode(self.episode()))
        canvas.draw()
        return np.asarray(canvas.buffer_rgba())[..., :3].copy()

    def _observations(self) -> ByAgent:
        return dict(zip(self.agents, self._pursuit.observe(), strict=False))


parallel_env = PursuitEnv
