// Holds three opening angle brackets that are no launch.
#pragma once

template <typename T>
struct Box;
template <typename T>
int operator<<(Box<T> box, int shift);
template <typename T>
struct Box {
  friend int operator<< <T>(Box<T> box, int shift);
  T value;
};
template <typename T>
int operator<<(Box<T> box, int shift) {
  return box.value << shift;
}
