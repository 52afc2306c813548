"""The hexapod world written plainly: float64, angles and trigonometry, one episode at a time."""

import itertools
import math


def gaits_of(cycle):
    """The endless gaits of one cycle of genes."""
    return itertools.cycle([gene // 32 for gene in cycle for _ in range(gene % 32)] or [0])


def play(rules, team, starts, dice):
    """Returns the score, whether it was a capture, everyone's places at each step, and the robot-steps."""
    table = [(0, 0), *((math.radians(turn), stride) for turn, stride in rules.gaits)]
    poses = [[float(x), float(y), math.atan2(sin, cos)] for x, y, cos, sin in starts]
    *predators, prey = poses
    half = rules.cycle_genes
    programs = [gaits_of(genome[:half]) for genome in team.tolist()]
    playing, alert, path, robot_steps = list(range(len(team))), set(), [[pose[:2] for pose in poses]], 0

    def distance(predator):
        return math.dist(predators[predator][:2], prey[:2])

    def outside(pose):
        return not (0 <= pose[0] <= rules.field and 0 <= pose[1] <= rules.field)

    def prey_gait(step):
        if playing and distance(nearest := min(playing, key=distance)) <= rules.sight:
            away = math.atan2(prey[1] - predators[nearest][1], prey[0] - predators[nearest][0])
            moving = [gait for gait in range(1, 32) if table[gait][1] > 0]
            return max(moving, key=lambda gait: (math.cos(prey[2] + table[gait][0] - away), table[gait][1]))
        bits = dice.bits(step)
        return 0 if (bits >> 8) / 2**24 < rules.feeding else bits % 32

    for step in itertools.count(1):
        moves = [(predators[one], next(programs[one])) for one in playing] + [(prey, prey_gait(step - 1))]
        for pose, gait in moves:
            turn, stride = table[gait]
            pose[0] += stride * math.cos(pose[2] + turn / 2)
            pose[1] += stride * math.sin(pose[2] + turn / 2)
            pose[2] += turn
        robot_steps += len(moves)
        path.append([pose[:2] for pose in poses])
        playing = [one for one in playing if not outside(predators[one])]
        nearest = min(map(distance, playing), default=math.inf)
        if outside(prey):
            return step, False, path, robot_steps
        if nearest <= rules.capture_distance:
            closeness = max(nearest / rules.capture_distance, rules.closest_capture)
            return step + rules.field / math.sqrt(closeness), True, path, robot_steps
        if step == rules.steps:
            return step, False, path, robot_steps
        for one in playing:
            if one not in alert and distance(one) <= rules.sight:
                alert.add(one)
                programs[one] = gaits_of(team[one, half:].tolist())
