from django import forms

from .models import Reply, Thread
from .text import parse_topics


class ThreadForm(forms.ModelForm):
    class Meta:
        model = Thread
        fields = ["title", "topics", "body"]

    def clean_topics(self):
        try:
            return " ".join(parse_topics(self.cleaned_data["topics"]))
        except ValueError:
            raise forms.ValidationError("Use letters and digits, with commas between topics.") from None


class ReplyForm(forms.ModelForm):
    class Meta:
        model = Reply
        fields = ["body"]
