"""JaxMARL's simple_tag, the fastest peer that we know: three against one, linear policies, jit and vmap.

The peer gets its best batch size and is spared its automatic reset. Run it as a process of its own, with the
number of obstacles as the argument, since JAX sizes its thread pool once.
"""

import sys
import time
from typing import Any

import psutil

BATCHES = (128, 1024, 4096)
STEPS = 250


def robot_steps_per_second(obstacles: int) -> float:
    process = psutil.Process()
    if hasattr(process, "cpu_affinity"):  # macOS has none; CPU time below still counts every thread
        process.cpu_affinity(process.cpu_affinity()[:1])
    import jax
    import jaxmarl

    env = jaxmarl.make("MPE_simple_tag_v3", num_obs=obstacles, action_type="Continuous")

    def episode(key: Any) -> Any:
        observations, state = env.reset(key)
        weights = {
            agent: jax.random.normal(jax.random.fold_in(key, number), (5, len(observations[agent])))
            for number, agent in enumerate(env.agents)
        }

        def step(carried: Any, _: Any) -> Any:
            observations, state, score = carried
            actions = {agent: jax.nn.sigmoid(weights[agent] @ observations[agent]) for agent in env.agents}
            observations, state, rewards, _, _ = env.step_env(key, state, actions)
            return (observations, state, score + rewards["adversary_0"]), None

        return jax.lax.scan(step, (observations, state, 0.0), length=STEPS)[0][2]

    play, rates = jax.jit(jax.vmap(episode)), []
    for batch in BATCHES:
        keys = jax.random.split(jax.random.PRNGKey(0), batch)
        play(keys).block_until_ready()
        for _ in range(3):
            started = time.process_time()
            play(keys).block_until_ready()
            rates.append(batch * STEPS * len(env.agents) / (time.process_time() - started))
    return max(rates)


if __name__ == "__main__":
    print(robot_steps_per_second(int(sys.argv[1])))
