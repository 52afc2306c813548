from celery import Task, shared_task

from experiments.jobs.nudges import TASK


@shared_task(name=TASK, bind=True)
def take_turns(task: Task) -> None:
    """Answer a nudge, with the crew that `experiments.jobs.worker.working` gave this task."""
    task.crew.take_turns()
