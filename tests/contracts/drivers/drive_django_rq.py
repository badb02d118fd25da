import django
import drive_rq
from django.conf import settings

CONNECTION = {}
settings.configure(RQ_QUEUES={"default": CONNECTION}, RQ={"COMMIT_MODE": "auto"})
django.setup()


class Library(drive_rq.Library):
    def connect(self, url):
        import django_rq

        CONNECTION["URL"] = url
        return django_rq.get_queue(), django_rq.job("default")(drive_rq.task)
