package weka.classifiers.trees;

import weka.classifiers.AbstractClassifierTest;
import weka.classifiers.Classifier;

public class J48FastTest extends AbstractClassifierTest {
  public J48FastTest(String name) {
    super(name);
  }

  @Override
  public Classifier getClassifier() {
    return new J48Fast();
  }
}
