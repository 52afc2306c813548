from celery import Task, shared_task

from experiments.messaging.nudges import TASK


@shared_task(name=TASK, bind=True)
def take_turns(task: Task) -> None:
    """Answer a nudge, with the `WorkerThreads` that `experiments.jobs.worker.working` gave this task."""
    task.worker_threads.take_turns()
