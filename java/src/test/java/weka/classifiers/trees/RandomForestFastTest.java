package weka.classifiers.trees;

import weka.classifiers.AbstractClassifierTest;
import weka.classifiers.Classifier;

public class RandomForestFastTest extends AbstractClassifierTest {
  public RandomForestFastTest(String name) {
    super(name);
  }

  @Override
  public Classifier getClassifier() {
    return new RandomForestFast();
  }
}
