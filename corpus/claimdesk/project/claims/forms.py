from django import forms
from django.utils import timezone

from .amounts import AmountError, to_pence
from .listing import ORDERS, PAGE_SIZES
from .models import Category


class ClaimForm(forms.Form):
    title = forms.CharField(max_length=120)
    project = forms.CharField(max_length=100, help_text="The client or project to charge.")


class ExpenseForm(forms.Form):
    spent_on = forms.DateField(widget=forms.DateInput({"type": "date"}))
    category = forms.ChoiceField(choices=Category)
    description = forms.CharField(max_length=200)
    amount = forms.CharField(max_length=250, help_text="A number, or a sum such as 3 * 14.50.")

    def clean_spent_on(self):
        day = self.cleaned_data["spent_on"]
        if day > timezone.localdate():
            raise forms.ValidationError("The date is in the future.")
        return day

    def clean_amount(self):
        try:
            return to_pence(self.cleaned_data["amount"])
        except AmountError as error:
            raise forms.ValidationError(str(error)) from error


class RepeatForm(forms.Form):
    expense = forms.IntegerField(min_value=1)


class CommentForm(forms.Form):
    text = forms.CharField(max_length=2000, widget=forms.Textarea({"rows": 3}), label="Comment")


class ListingForm(forms.Form):
    order = forms.ChoiceField(choices=ORDERS)
    page_size = forms.TypedChoiceField(choices=[(size, size) for size in PAGE_SIZES], coerce=int)
