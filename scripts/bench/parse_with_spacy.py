"""Prints the CPU seconds that spaCy needs to parse the texts of a CSV file, with no NER and no loading."""

import csv
import sys
import time

import spacy

with open(sys.argv[1], encoding="utf-8", newline="") as file:
    texts = [row["text"] for row in csv.DictReader(file)]
nlp = spacy.load("en_core_web_sm", exclude=["ner"])
start = time.process_time()
for _ in nlp.pipe(texts):
    pass
print(time.process_time() - start)
