from zipfile import is_zipfile

from django import forms

from .models import Assignment, Extension, Submission


class DayInput(forms.DateInput):
    input_type = "date"


class AssignmentForm(forms.ModelForm):
    class Meta:
        model = Assignment
        fields = ["title", "brief", "due"]
        widgets = {"due": DayInput}


class SubmissionForm(forms.ModelForm):
    class Meta:
        model = Submission
        exclude = ["assignment", "student"]


class BundleForm(forms.Form):
    bundle = forms.FileField(help_text="A zip file. Its folders are kept.")

    def clean_bundle(self):
        bundle = self.cleaned_data["bundle"]
        if not is_zipfile(bundle):
            raise forms.ValidationError("That is not a zip file.")
        return bundle


class ExtensionForm(forms.ModelForm):
    class Meta:
        model = Extension
        fields = ["until", "reason"]
        widgets = {"until": DayInput}
