format: jb-book
root: book/index
parts:
  - caption: Opening
    chapters:
      - file: book/setup
      - file: book/chinese
      - file: book/playground
      - file: book/practice
      - file: book/progress
      - file: book/refresher
      - file: book/01-classification
  - caption: Part I. Linear classification
    chapters:
      - file: book/02-logistic-regression
      - file: book/03-gradient-descent
        sections:
          - file: book/labs/03-logistic-regression
      - file: book/04-evaluation
        sections:
          - file: book/labs/04-evaluation
      - file: book/05-entropy
      - file: book/06-softmax
        sections:
          - file: book/labs/06-softmax-regression
      - file: book/07-maximum-entropy
        sections:
          - file: book/labs/07-maximum-entropy
      - file: book/08-multiclass
        sections:
          - file: book/labs/08-multiclass
      - file: book/09-multi-output
  - caption: Part II. Trees, neighbours and Bayes
    chapters:
      - file: book/10-decision-trees
        sections:
          - file: book/labs/10-id3
      - file: book/11-cart
        sections:
          - file: book/labs/11-cart
      - file: book/12-ensembles
        sections:
          - file: book/labs/12a-boosting
          - file: book/labs/12b-forest
      - file: book/13-nearest-neighbours
        sections:
          - file: book/labs/13-nearest-neighbours
      - file: book/14-bayes-classifier
        sections:
          - file: book/labs/14-bayes-classifier
      - file: book/15-gaussian-classifiers
        sections:
          - file: book/labs/15-gaussian-classifiers
      - file: book/16-naive-bayes
        sections:
          - file: book/labs/16-naive-bayes
  - caption: Part III. In practice, and beyond the notes
    chapters:
      - file: book/17-case-studies
      - file: book/your-own-data
      - file: book/18-tuning
        sections:
          - file: book/labs/18-nested-search
      - file: book/19-calibration
        sections:
          - file: book/labs/19-isotonic-calibration
      - file: book/20-margins
        sections:
          - file: book/labs/20-perceptron-and-svm
  - caption: For lecturers
    chapters:
      - file: book/teaching
      - file: book/gradebook
  - caption: Reference
    chapters:
      - file: book/reference/notation
      - file: book/reference/glossary
      - file: book/reference/lecture-notes
      - file: book/reference/common-slips
      - file: book/reference/formulas
      - file: book/reference/plain
      - file: book/reference/api
      - file: book/reference/performance
      - file: book/reference/data
      - file: book/reference/contributing
      - file: book/reference/bibliography
